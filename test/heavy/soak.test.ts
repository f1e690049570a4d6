import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, vi } from 'vitest';
import { LiveConversation } from '../../src/sessions/live';
import { readConversation } from '../../src/sessions/reader';
import { Random } from '../../tools/demo/random';
import { MOVES } from '../support/arbitrary-transcript';
import { test } from '../support/client-fixtures';
import { models, SavedTranscript } from '../support/gauge';

const APPENDS = 100_000;
const CONVERSATIONS = 20;
const PATIENT = { timeout: 120_000, interval: 200 };

const watchers = vi.hoisted(() => new Set<{ emit(event: string, error: Error): void }>());
vi.mock('chokidar', async (original) => {
  const chokidar = await original();
  const watch = (...args) => {
    const watcher = chokidar.watch(...args);
    const close = watcher.close.bind(watcher);
    watchers.add(watcher);
    return Object.assign(watcher, { close: () => watchers.delete(watcher) && close() });
  };
  return { watch };
});

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function resources() {
  collectGarbage();
  const descriptors = process.platform === 'linux' ? readdirSync('/proc/self/fd').length : 0;
  const handles = process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length;
  return { heap: process.memoryUsage().heapUsed, descriptors, handles, watchers: watchers.size };
}

/** Each leaves the file there, or at least its folder, for the appends that follow. */
const MISHAPS = [
  (path, random) => truncateSync(path, random.between(0, 2000)),
  (path) => rmSync(path),
  (path) => {
    writeFileSync(`${path}.new`, '');
    renameSync(`${path}.new`, path);
  },
  // Permissions do not stop root, and a folder in the file's place stops everyone.
  async (path) => {
    rmSync(path);
    mkdirSync(path);
    await turn();
    rmSync(path, { recursive: true });
  },
  async (path) => {
    rmSync(dirname(path), { recursive: true });
    await turn();
    mkdirSync(dirname(path));
  },
  (_, random) => watchers.size && random.pick([...watchers]).emit('error', new Error('ENOSPC')),
];

test('after 100,000 appends and every mishap, the figures equal a fresh read and nothing has leaked', {
  timeout: 600_000,
}, async ({ scratch }) => {
  const random = new Random(8);
  const failures = [];
  const sessions = Array.from({ length: CONVERSATIONS }, (_, index) => {
    const transcript = new SavedTranscript(scratch.config, { name: `s${index}`, cwd: `/code/${index % 5}` })
      .turn(1000)
      .save();
    const session = { transcript, path: transcript.path, update: undefined };
    const listener = {
      onUpdate: (update) => Object.assign(session, { update }),
      onError: (error) => failures.push(error.message),
    };
    return Object.assign(session, { live: new LiveConversation(transcript.path, { models }, listener) });
  });

  async function settle() {
    await expect.poll(() => watchers.size, PATIENT).toBe(CONVERSATIONS);
    for (const session of sessions) {
      session.transcript.turn(5000).save();
      const fresh = readConversation(session.path, { models }).snapshot();
      await expect
        .poll(() => session.update?.complete && session.update.conversation.snapshot(), PATIENT)
        .toEqual(fresh);
    }
  }

  const readings = [];
  for (let count = 1; count <= APPENDS; count++) {
    const { transcript, path } = random.pick(sessions);
    random.pick(MOVES)(transcript, '한글 and some words', random.between(0, 900));
    const bytes = Buffer.from(transcript.drain());
    const cut = random.between(0, bytes.length);
    appendFileSync(path, bytes.subarray(0, cut));
    if (count % 50 === 0) await turn();
    appendFileSync(path, bytes.subarray(cut));
    if (count % 250 === 0) await random.pick(MISHAPS)(path, random);
    if (count % (APPENDS / 4) === 0) {
      await settle();
      // With the files emptied, whatever is still held is a leak.
      for (const session of sessions) truncateSync(session.path);
      await settle();
      readings.push(resources());
    }
  }
  for (const { live } of sessions) live.dispose();

  const [first, last] = [readings[0], readings.at(-1)];
  expect(last.heap - first.heap).toBeLessThan(5e6);
  expect(last.descriptors).toBeLessThanOrEqual(first.descriptors + 2);
  expect(last.handles).toBeLessThanOrEqual(first.handles + 2);
  expect(watchers.size).toBe(0);
  expect(failures.filter((message) => !/ENOSPC|ENOENT|not a file/.test(message))).toEqual([]);
});
