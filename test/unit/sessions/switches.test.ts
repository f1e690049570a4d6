import { spawn } from 'node:child_process';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { describeProcess, lookupIn } from '../../../src/sessions/processes';
import { test } from '../../support/client-fixtures';
import { runCli, SavedTranscript } from '../../support/gauge';
import { writeWithFolders } from '../../support/scratch';

const SECOND = 1000;
const ago = (seconds) => Date.now() - seconds * SECOND;

/** A conversation of 300k tokens whose last request was a minute ago. */
const conversation = (scratch, name, options = {}) =>
  new SavedTranscript(scratch.config, { name, cwd: scratch.workspace, now: ago(60), ...options })
    .prompt('Start')
    .reply('Done.', { write: 300_000, fields: { effort: 'high' } })
    .save();

/** A process with a client's command line. Returns what announces it, as the client does. */
function client(scratch, args = []) {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()', '--', ...args], { env: scratch.env });
  onTestFinished(() => child.kill());
  const about = { pid: child.pid, cwd: scratch.workspace, startedAt: ago(120), status: 'idle', version: '2.1.358' };
  return ({ sessionId }, fields = {}) =>
    writeWithFolders(
      join(scratch.config, 'sessions', `${child.pid}.json`),
      JSON.stringify({ ...about, sessionId, ...fields }),
    );
}

function saveSettings(scratch, settings, at) {
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
  utimesSync(writeWithFolders(join(scratch.config, 'settings.json'), text), at / SECOND, at / SECOND);
}

function statusOf(scratch, { path }) {
  const { modelName, cache, next, advice } = runCli(scratch, ['status', path, '--json']).json();
  const warning = advice.find(({ kind }) => kind === 'switch')?.text;
  return { modelName, cache: cache.state, usd: next.usd, warning };
}

const WARM = { modelName: 'Opus 5.6', cache: 'warm', warning: undefined };
const ON_FABLE = {
  modelName: 'Fable 5.2',
  cache: 'cold',
  usd: expect.closeTo(4.8, 1),
  warning: expect.stringMatching(/^On Fable 5\.2, the next send rewrites 300k tokens: \$4\.8\d/),
};
const IF_FABLE = { ...WARM, warning: expect.stringMatching(/^If you switched .* Fable 5\.2, .* \$4\.8\d/) };

test('a default that the only client saved is its switch, until it is undone or paid for', ({ scratch }) => {
  const ours = conversation(scratch, 'a');
  client(scratch)(ours);
  saveSettings(scratch, { model: 'fable' }, ago(30));
  expect(statusOf(scratch, ours)).toMatchObject(ON_FABLE);
  saveSettings(scratch, {}, ago(20));
  expect(statusOf(scratch, ours)).toMatchObject(WARM);
  saveSettings(scratch, { model: 'fable' }, ago(10));
  expect(statusOf(scratch, ours)).toMatchObject(ON_FABLE);
  ours.wait(55).prompt('Go').reply('Done.', { read: 300_000 }).save();
  expect(statusOf(scratch, ours)).toMatchObject(WARM);
});

test('a write that leaves the model as it was is no switch, even when it is seen half done', ({ scratch }) => {
  const ours = conversation(scratch, 'a');
  client(scratch)(ours);
  saveSettings(scratch, { model: 'fable' }, ago(500));
  expect(statusOf(scratch, ours)).toMatchObject(WARM);
  for (const settings of ['{"mod', { model: 'fable', theme: 'light' }]) {
    saveSettings(scratch, settings, ago(10));
    expect(statusOf(scratch, ours)).toMatchObject(WARM);
  }
});

test('beside another client it says "if", also after that one has gone. A script does not count', ({ scratch }) => {
  const [ours, theirs] = [conversation(scratch, 'a'), conversation(scratch, 'b')];
  client(scratch)(ours);
  const other = client(scratch);
  other(theirs);
  saveSettings(scratch, { model: 'fable' }, ago(30));
  expect(statusOf(scratch, ours)).toMatchObject(IF_FABLE);
  other(theirs, { entrypoint: 'sdk-cli' });
  expect(statusOf(scratch, ours)).toMatchObject(IF_FABLE);
  saveSettings(scratch, { model: 'claude-fable-5-2' }, ago(20));
  expect(statusOf(scratch, ours)).toMatchObject(ON_FABLE);
});

test('a /model that was typed in another client is not ours, also once that has moved on', ({ scratch }) => {
  const [ours, theirs] = [conversation(scratch, 'a'), conversation(scratch, 'b')];
  client(scratch)(ours);
  const [other, at] = [client(scratch), ago(30)];
  saveSettings(scratch, { model: 'fable' }, at);
  for (const statusUpdatedAt of [at + 20, at + 9000]) {
    other(theirs, { statusUpdatedAt });
    expect(statusOf(scratch, ours)).toMatchObject(WARM);
  }
});

test.for([
  ['another model', ['--model', 'fable'], {}, ON_FABLE],
  ['the last of two models', ['--model=opus', '--model=claude-fable-5-2'], {}, ON_FABLE],
  ['a model from the environment', [], { env: { ANTHROPIC_MODEL: 'fable' } }, ON_FABLE],
  ['a mapped family', ['--model', 'sonnet'], { env: { ANTHROPIC_DEFAULT_SONNET_MODEL: 'claude-fable-5-2' } }, ON_FABLE],
  ['its own family', ['--model', 'opus[1m]'], {}, WARM],
  ["a gateway's name", ['--model', 'house-model'], {}, WARM],
  ['another default, which a resume ignores', [], { model: 'fable' }, WARM],
])('a resume with %s', ([, args, settings, expected], { scratch }) => {
  const ours = conversation(scratch, 'a');
  saveSettings(scratch, settings, ago(500));
  client(scratch, args)(ours, { startedAt: ago(10) });
  expect(statusOf(scratch, ours)).toMatchObject(expected);
});

test('a command line counts no longer once the client has sent a request', ({ scratch }) => {
  const ours = conversation(scratch, 'a');
  client(scratch, ['--model', 'fable'])(ours);
  expect(statusOf(scratch, ours)).toMatchObject(WARM);
});

test('/resume keeps a model that the client has resumed on, but not its default', ({ scratch }) => {
  const [ours, earlier] = [conversation(scratch, 'a'), conversation(scratch, 'b', { model: 'claude-fable-5-2' })];
  for (const [fields, expected] of [
    [{}, WARM],
    [{ sessionSince: ago(30) }, ON_FABLE],
  ]) {
    const announce = client(scratch);
    announce(earlier, fields);
    statusOf(scratch, earlier);
    announce(ours, { sessionSince: ago(10) });
    expect(statusOf(scratch, ours)).toMatchObject(expected);
    announce({ sessionId: 'elsewhere' });
  }
});

test('a saved effort is a switch where it breaks the cache', ({ scratch }) => {
  const ours = conversation(scratch, 'a', { model: 'claude-opus-5' });
  client(scratch)(ours);
  saveSettings(scratch, { modelSettings: { 'claude-sonnet-5': { effortLevel: 'low' } } }, ago(30));
  expect(statusOf(scratch, ours).cache).toBe('warm');
  saveSettings(scratch, { modelSettings: { 'claude-opus-5': { effortLevel: 'low' } } }, ago(20));
  expect(statusOf(scratch, ours).warning).toMatch(/^At low effort, the next send rewrites 300k tokens: \$3\.0/);
});

test('the listings of macOS and Windows give the lineage and the options', () => {
  const listing =
    '   40     1 -zsh\n   41    40 claude -c --model fable\r\n42 41 "C:\\a b\\claude.exe" "--effort=low"\r\n';
  expect(describeProcess(41, lookupIn(listing))).toMatchObject({ lineage: [41, 40], options: { model: 'fable' } });
  expect(describeProcess(42, lookupIn(listing))).toMatchObject({ lineage: [42, 41, 40], options: { effort: 'low' } });
});
