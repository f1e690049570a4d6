import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { describeUsage } from '../../../src/core/plan/usage-words';
import { translator } from '../../../src/core/text';
import { Feed } from '../../../src/sessions/dashboard/feed';
import { readRecord } from '../../../src/sessions/dashboard/record';
import { loadHistory } from '../../../src/sessions/history/load';
import { SavedTranscript } from '../../support/gauge';
import { createScratch, writeWithFolders } from '../../support/scratch';
import { image, toolUse } from '../../support/transcript';
import { until } from '../../support/wait';

vi.mock('../../../src/sessions/history/load', { spy: true });

let scratch;
let feed;
let posted;
let logged;

beforeEach(() => {
  scratch = createScratch();
  vi.stubEnv('XDG_CACHE_HOME', scratch.tmp);
  posted = [];
  logged = [];
  const host = { post: (message) => posted.push(message), showPast() {}, logError: (line) => logged.push(line) };
  feed = new Feed({ configFolder: scratch.config, modelOverrides: {} }, host);
});

afterEach(() => {
  feed.dispose();
  vi.unstubAllEnvs();
  vi.useRealTimers();
  scratch.dispose();
});

function next(type, accepts = (_message) => true) {
  const start = posted.length;
  return until(type, () => posted.slice(start).find((message) => message.type === type && accepts(message)));
}

function shown(request) {
  const message = next(request.view);
  feed.show(request, []);
  return message;
}

test('sends only the figures of the view on show, and only when they change', async () => {
  const transcript = new SavedTranscript(scratch.config).turn(30_000).save();
  feed.follow(transcript.path, false);
  await shown({ view: 'cost' });
  feed.show({ view: 'cost' }, []);
  transcript.turn(40_000).save();
  expect((await next('cost')).breakdown.total.requests).toBe(2);
  expect(posted.map(({ type }) => type).filter((type) => type !== 'failed')).toEqual(['transcript', 'cost', 'cost']);
});

test('says when the transcript has gone, and recovers when it is back', async () => {
  const transcript = new SavedTranscript(scratch.config).turn(30_000).save();
  feed.follow(transcript.path, false);
  await shown({ view: 'cost' });
  rmSync(transcript.path);
  expect((await next('failed')).reason).toContain('ENOENT');
  transcript.turn(40_000).save();
  expect((await next('failed')).reason).toBeUndefined();
});

test('opens only files and subagents that the conversation has', async () => {
  const transcript = new SavedTranscript(scratch.config, { cwd: scratch.workspace })
    .prompt('Read it')
    .reply([toolUse('t', 'Read', { file_path: 'src/a.ts' })], { write: 20_000, output: 50 })
    .result('t', 'const a = 1;\n'.repeat(100))
    .save();
  feed.follow(transcript.path, false);
  await shown({ view: 'context' });
  const { conversation, history } = feed;
  expect(conversation.fileAt('src/a.ts')).toBe(join(scratch.workspace, 'src/a.ts'));
  expect(conversation.fileAt(scratch.write('other.ts', ''))).toBeUndefined();
  expect(JSON.parse(conversation.recordAt(1).text).message.content).toBe('Read it');
  expect(conversation.recordAt(4)).toBeUndefined();
  expect(conversation.recordAt(1, '../other')).toBeUndefined();
  await shown({ view: 'history', by: 'session', days: 0 });
  expect([history.has(transcript.path), history.has(scratch.write('other.jsonl', ''))]).toEqual([true, false]);
});

test('reads one record across chunks, without its image data, and a damaged or unended one as it is', () => {
  const transcript = new SavedTranscript(scratch.config)
    .prompt('a\u2028b')
    .raw('')
    .prompt([image(10, 10, 3e6)])
    .save();
  appendFileSync(transcript.path, '{"cut": \r\n{"last":"한글"}');
  expect(JSON.parse(readRecord(transcript.path, 3)).message.content[0].source.data).toMatch(/^\S{40}… \(4000044\)$/);
  expect([4, 5, 6].map((line) => readRecord(transcript.path, line))).toEqual([
    '{"cut":',
    '{\n  "last": "한글"\n}',
    undefined,
  ]);
});

test('a cancelled scan can be started again', async () => {
  new SavedTranscript(scratch.config).turn(30_000).save();
  const request = { view: 'history', by: 'day', days: 1 };
  const cancelled = next('scan', ({ state }) => state === 'cancelled');
  feed.show(request, []);
  feed.history.cancel();
  await cancelled;
  expect((await shown(request)).totals.requests).toBe(1);
});

test('a scan that failed is tried again by itself', async () => {
  new SavedTranscript(scratch.config).turn(30_000).save();
  vi.mocked(loadHistory).mockRejectedValueOnce(new Error('No room'));
  const failed = next('failed', ({ reason }) => reason === 'No room');
  feed.show({ view: 'history', by: 'day', days: 0 }, []);
  await failed;
  expect(feed.history.isStale).toBe(false);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
  expect((await next('history')).totals.requests).toBe(1);
});

test("the failure of a scan's thread is logged", async () => {
  await shown({ view: 'history', by: 'day', days: 0 });
  vi.mocked(loadHistory).mock.lastCall[1].onError('No room');
  expect(logged).toEqual(['No room']);
});

test("a block's summary has the guard's readings, and nothing that names the user's work", async () => {
  const now = Date.now() - 60_000;
  const transcript = new SavedTranscript(scratch.config, { cwd: '/code/secret', now }).title('secret').turn(100_000);
  transcript.model = 'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/secret-1';
  transcript
    .prompt('secret')
    .reply([toolUse('t', 'mcp__secret')], { write: 110_000 })
    .save();
  const readings = [{ at: now + 1000, kind: 'five_hour', percentUsed: 12 }];
  writeWithFolders(
    join(scratch.config, 'skills/context-gauge/data/plan.json'),
    JSON.stringify({ format: 1, readings }),
  );

  const message = await shown({ view: 'explain' });
  const markdown = describeUsage(message.usage, translator());
  expect(JSON.stringify(message) + markdown).not.toMatch(/secret|123456789012/i);
  expect(markdown).toMatch(/Other models +\| +1 \|.* price unknown \|/);
  expect(markdown).toMatch(/model switch +\| +1 \| +99,990 \|/);
  expect(markdown).toContain('12% of the 5-hour limit');
});
