import { execFile, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { reportOf } from '../../../src/core/history/report';
import { ModelTable } from '../../../src/core/pricing/models';
import { loadHistory } from '../../../src/sessions/history/load';
import { writeHistory } from '../../../tools/bench/inputs';
import { CLI } from '../../support/build';
import { runCli, SavedTranscript } from '../../support/gauge';
import { reportIn, useScratch } from './support';

const scratch = useScratch();
const isWindows = process.platform === 'win32';

const indexFiles = () => readdirSync(scratch.index).map((name) => join(scratch.index, name));
const small = (options = {}) => new SavedTranscript(scratch.config, options).turn(1000).save();
const large = () =>
  new SavedTranscript(scratch.config)
    .turn(1000)
    .prompt('x'.repeat(2 ** 21))
    .turn(2000)
    .save();
const totalsByCli = (options = {}) => runCli(scratch, ['report', '--json'], options).json().totals;
const trueTotals = async () => (await reportIn(scratch.config, false)).report.totals;

/** Checks the indexed report against one without the index. */
async function refresh() {
  const { report, scanned } = await reportIn(scratch.config, scratch.index);
  expect(report).toEqual((await reportIn(scratch.config, false)).report);
  return { scanned, ...report.totals };
}

test('only appended bytes are scanned again', async () => {
  const transcript = large();
  const { size } = statSync(transcript.path);
  expect(await refresh()).toMatchObject({ scanned: size, requests: 2 });
  expect(await refresh()).toMatchObject({ scanned: 0 });
  transcript.turn(3000).save();
  expect(await refresh()).toMatchObject({ scanned: statSync(transcript.path).size - size, requests: 3 });
});

test('a line that arrives in pieces counts once, and a later copy with more output replaces it', async () => {
  const transcript = large();
  const line = transcript.reply('Hi', { id: 'msg_x', input: 5, output: 1 }).drain();
  for (const [piece, requests] of [
    [line.slice(0, 300), 2],
    [line.slice(300, -1), 3],
    ['\n', 3],
  ]) {
    appendFileSync(transcript.path, piece);
    expect(await refresh()).toMatchObject({ requests });
  }
  transcript.reply('Hi', { id: 'msg_x', input: 5, output: 80 }).save();
  expect(await refresh()).toMatchObject({ requests: 3, outputTokens: 100 });
});

test('truncation, replacement and deletion are noticed', async () => {
  const { path } = large();
  const original = readFileSync(path, 'utf8');
  await refresh();
  const { atime, mtime } = statSync(path);
  writeFileSync(path, original.replace('"output_tokens":10', '"output_tokens":90'));
  utimesSync(path, atime, mtime);
  expect(await refresh()).toMatchObject({ outputTokens: 100 });
  writeFileSync(path, `${original}\n`);
  expect(await refresh()).toMatchObject({ outputTokens: 20 });
  truncateSync(path, 5000);
  expect(await refresh()).toMatchObject({ requests: 1 });
  rmSync(path);
  expect(await refresh()).toMatchObject({ requests: 0 });
  expect(readFileSync(indexFiles()[0], 'utf8')).not.toContain('msg_');
  rmSync(dirname(path), { recursive: true });
  await refresh();
  expect(indexFiles()).toEqual([]);
});

test('any changed byte of the index, and any cut, has it rebuilt', async () => {
  const { size } = statSync(small().path);
  await refresh();
  const [path] = indexFiles();
  const sound = readFileSync(path);
  for (let at = 0; at < sound.length; at++) {
    const flipped = Buffer.from(sound);
    flipped[at] ^= 1;
    writeFileSync(path, at % 10 === 9 ? sound.subarray(0, at - 9) : flipped);
    expect((await reportIn(scratch.config, scratch.index)).scanned).toBe(size);
  }
  expect(readFileSync(path)).toEqual(sound);
});

test('the index holds no prices and no text, and only its owner can read it', async () => {
  small()
    .title('SECRET')
    .prompt('SECRET')
    .reply('SECRET', { input: 1 })
    .command('model', 'Set model to Opus 4.8 SECRET')
    .compact('SECRET')
    .save();
  await refresh();
  const [path] = indexFiles();
  expect(readFileSync(path, 'latin1')).not.toContain('SECRET');
  if (!isWindows) expect([scratch.index, path].map((file) => statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
  const models = new ModelTable({ 'claude-opus-5-6': { input: 0, output: 1e6 } });
  const history = await loadHistory(scratch.config, { indexFolder: scratch.index });
  expect(reportOf(history, { by: 'day', models }).totals.usd).toBe(10);
});

test('a cancelled scan rejects, and keeps the files that it finished', async () => {
  const sizes = ['a', 'b', 'c'].map((name) => statSync(small({ name }).path).size);
  const controller = new AbortController();
  const options = { indexFolder: scratch.index, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(loadHistory(scratch.config, options)).rejects.toMatchObject({ name: 'AbortError' });
  expect(await refresh()).toMatchObject({ requests: 3, scanned: sizes[1] + sizes[2] });
});

test('a process killed while it writes the index leaves the totals right, and its draft is cleared later', async () => {
  const transcript = small();
  totalsByCli();
  transcript.turn(2000).save();
  const killer = scratch.write(
    'killer.cjs',
    `const fs = require('node:fs'), write = fs.writeFileSync;
    fs.writeFileSync = (path, bytes, options) => {
      write(path, bytes.subarray(0, bytes.length >> 1), options);
      process.kill(process.pid, 'SIGKILL');
    };`,
  );
  expect(runCli(scratch, ['report'], { nodeArgs: ['--require', killer] }).stdout).toBe('');
  expect(indexFiles()).toHaveLength(2);
  expect(totalsByCli()).toEqual(await trueTotals());
  for (const path of indexFiles()) utimesSync(path, 0, 0);
  totalsByCli();
  expect(indexFiles()).toHaveLength(1);
});

test.skipIf(isWindows)('a disk that fills in mid-write changes no result and leaves no litter', async () => {
  writeHistory(scratch.config, 1e6);
  const script = ['-c', 'ulimit -f 1 && exec "$@"', 'sh', process.execPath, CLI, 'report', '--json'];
  const { status, stdout, stderr } = spawnSync('sh', script, { env: scratch.env, encoding: 'utf8' });
  expect({ status, stderr, files: indexFiles() }).toEqual({ status: 0, stderr: '', files: [] });
  expect(JSON.parse(stdout).totals).toEqual(await trueTotals());
});

test('a cache folder that cannot be made changes no result', async () => {
  small();
  expect(totalsByCli({ env: { XDG_CACHE_HOME: scratch.write('a-file', '') } })).toEqual(await trueTotals());
});

/** Holds the main thread at its first pause until a worker has answered or failed, so that it cannot do all alone. */
const AWAIT_WORKER = `const threads = require('node:worker_threads'), pause = setImmediate;
  threads.Worker = class extends threads.Worker {
    constructor(...args) {
      super(...args);
      const heard = new Promise((resolve) => this.once('message', resolve).once('error', resolve));
      globalThis.setImmediate = (resume) => heard.then(() => pause(resume));
    }
  };`;
const BYTES_FOR_TWO_THREADS = 90e6;

test('runs at once, on several threads each, agree with each other and leave a sound index', async () => {
  writeHistory(scratch.config, BYTES_FOR_TWO_THREADS);
  const args = ['--require', scratch.write('await-worker.cjs', AWAIT_WORKER), CLI, 'report', '--json'];
  const run = () => promisify(execFile)(process.execPath, args, { env: scratch.env });
  const results = await Promise.all([run(), run(), run()]);
  const totals = await trueTotals();
  for (const { stdout, stderr } of results) expect([JSON.parse(stdout).totals, stderr]).toEqual([totals, '']);
  // A part of the index that is damaged or behind would be replaced.
  const inodes = () => indexFiles().map((path) => statSync(path).ino);
  const before = inodes();
  expect([totalsByCli(), inodes()]).toEqual([totals, before]);
});

test.skipIf(availableParallelism() < 2)('a thread that fails is reported, and changes no total', async () => {
  writeHistory(scratch.config, BYTES_FOR_TWO_THREADS);
  const breaker = scratch.write(
    'breaker.cjs',
    `${AWAIT_WORKER} if (!threads.isMainThread) throw new Error('No\\nroom');`,
  );
  const { status, stderr, json } = runCli(scratch, ['report', '--json'], { nodeArgs: ['--require', breaker] });
  expect([status, stderr]).toEqual([0, 'A reading thread failed, so this took longer: Error: No room\n']);
  expect(json().totals).toEqual(await trueTotals());
});
