import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Follower } from '../../../src/sessions/follower';
import { projectNameOf, Workspace } from '../../../src/sessions/workspace';
import { test as base } from '../../support/client-fixtures';
import { models, SavedTranscript } from '../../support/gauge';
import { writeWithFolders } from '../../support/scratch';
import { Transcript, toolUse } from '../../support/transcript';
import { stop } from '../../support/wait';

const test = base.extend({
  world: async ({ scratch }, use) => {
    const cleanUps = [];
    let view;
    await use({
      follow(folders = [scratch.workspace]) {
        const show = (shown) => (view = shown);
        const follower = new Follower({ configFolder: scratch.config, folders, models, show, onError: console.error });
        cleanUps.push(() => follower.dispose());
        return follower;
      },
      session(name, { age = 0, tokens = 1000, ...options } = {}) {
        const session = new SavedTranscript(scratch.config, { name, cwd: scratch.workspace, ...options })
          .turn(tokens)
          .save();
        utimesSync(session.path, new Date(), new Date(Date.now() - age * 1000));
        return session;
      },
      /** A process of our own, registered as the client registers itself. */
      client(session, fields = {}) {
        const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e4)'], { env: scratch.env });
        cleanUps.push(() => stop(child));
        const register = ({ sessionId, cwd }) =>
          writeWithFolders(
            join(scratch.config, 'sessions', `${child.pid}.json`),
            JSON.stringify({ sessionId, cwd, ...fields }),
          );
        register(session);
        return { child, register };
      },
      shows: (expected) =>
        expect
          .poll(() => ({ ...view?.absence, ...view?.followed, ...view?.followed?.snapshot.main.context }), {
            timeout: 30_000,
          })
          .toMatchObject(expected),
    });
    for (const cleanUp of cleanUps) await cleanUp();
  },
});

test('it follows the focused terminal, else the client last prompted, else the newest; a pin beats all', async ({
  world,
}) => {
  const [oldest, older, old, newest] = [400, 300, 200, 100].map((age) => world.session(`s${age}`, { age }));
  const follower = world.follow();
  await world.shows({ path: newest.path, reason: 'newest' });

  const first = world.client(older, { promptedAt: 1 });
  world.client(old, { promptedAt: 2 });
  world.client(newest, { promptedAt: 3, entrypoint: 'sdk-cli' });
  await world.shows({ path: old.path, reason: 'running' });

  follower.setFocus({ terminalPid: first.child.pid });
  await world.shows({ path: older.path, reason: 'terminal' });
  follower.setFocus({ terminalPid: first.child.pid, pinned: oldest.path });
  await world.shows({ path: oldest.path, reason: 'pinned' });
  rmSync(oldest.path);
  await world.shows({ path: older.path });
});

test("it follows /clear into a transcript not yet written, and passes over a crashed client's file", async ({
  world,
  scratch,
}) => {
  const [before, crashed] = [world.session('before', { age: 9 }), world.session('crashed', { age: 99 })];
  await stop(world.client(crashed, { promptedAt: 9 }).child);
  const client = world.client(before, { promptedAt: 1 });
  world.follow();
  await world.shows({ path: before.path });

  const after = new SavedTranscript(scratch.config, { name: 'after', cwd: scratch.workspace });
  client.register(after);
  await world.shows({ path: after.path, snapshot: { main: { requests: 0 } } });
  after.turn(7000).save();
  await world.shows({ tokens: 7000 });
});

test("a `cwd` in a tool's input does not make another project's conversation ours", async ({ world, scratch }) => {
  const ours = world.session('ours', { age: 99 });
  const other = new SavedTranscript(scratch.config, { name: 'other', cwd: `${scratch.workspace}-other` });
  const call = toolUse('t', 'Run', { cwd: scratch.workspace });
  other
    .turn(500)
    .raw({ type: 'assistant', message: { content: [call] } })
    .save();
  expect([...world.follow().catalog.newestFirst()]).toEqual([ours.path]);
});

test('the config folder can appear late, vanish and return', async ({ world, scratch }) => {
  world.follow();
  await world.shows({ why: 'noConfigFolder' });
  for (const tokens of [2000, 3000]) {
    mkdirSync(scratch.config);
    await world.shows({ why: 'noSession' });
    const session = world.session('s', { tokens });
    await world.shows({ tokens });
    session.turn(tokens + 500).save();
    await world.shows({ tokens: tokens + 500 });
    rmSync(scratch.config, { recursive: true });
    await world.shows({ why: 'noConfigFolder' });
  }
});

test('a subagent that starts later is added to the cost', async ({ world }) => {
  const session = world.session('s');
  world.follow();
  await world.shows({ tokens: 1000 });
  const agent = new Transcript({ name: 'a', agentId: 'a' }).prompt('Look').reply('Seen', { input: 5 });
  writeWithFolders(session.path.replace('.jsonl', '/subagents/agent-a.jsonl'), String(agent));
  await world.shows({ tokens: 1000, snapshot: { cost: { requests: 2 }, subagents: [{ id: 'a' }] } });
});

test('it lists roots, subfolders, worktrees and moved sessions, but no folder whose name only collides', ({
  world,
  scratch,
}) => {
  const [ours, theirs, second, worktree] = ['내 앱.v2', '네 웹.v2', 'second', 'elsewhere'].map(scratch.folder);
  writeWithFolders(join(ours, '.git/worktrees/fix/gitdir'), `${join(worktree, '.git')}\n`);
  const long = join(ours, 'deep'.repeat(60));
  const listed = [ours, join(ours, 'sub'), second, worktree].map((cwd, age) => world.session(`s${age}`, { cwd, age }));
  listed.push(world.session('long', { cwd: long, project: `${projectNameOf(long).slice(0, 200)}-1a2b`, age: 8 }));
  const moved = world.session('moved', { cwd: '/before', project: projectNameOf(second) });
  Object.assign(moved, { cwd: second }).turn(2000).save();
  utimesSync(moved.path, 1, 1);
  world.session('collides', { cwd: theirs });
  world.session('sibling', { cwd: `${second}-copy` });

  expect([...world.follow([ours, second]).catalog.newestFirst()]).toEqual([...listed, moved].map(({ path }) => path));
});

test('a Windows drive matches in either case, and Hangul in either form', () => {
  const windows = new Workspace([String.raw`c:\Users\me\my app`]);
  expect(windows.mayOwn('C--Users-me-my-app')).toBe(true);
  expect(
    [String.raw`C:\Users\me\My App\src`, String.raw`C:\Users\me\my apps`].map((cwd) => windows.contains(cwd)),
  ).toEqual([true, false]);
  const decomposed = new Workspace(['/code/한글'.normalize('NFD')]);
  expect([decomposed.mayOwn('-code---'), decomposed.contains('/code/한글')]).toEqual([true, true]);
});
