import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterEach, expect, vi } from 'vitest';
import { writeDemo } from '../../tools/demo/demo';
import { play } from '../../tools/demo/player';
import { CLI } from '../support/build';
import { readRecords } from '../support/client';
import { test } from '../support/client-fixtures';
import { START } from '../support/transcript';

afterEach(() => vi.useRealTimers());

test('the live conversation is large, warm and fully priced', ({ scratch }) => {
  const { transcript } = writeDemo(scratch, { now: START, days: 0 });

  const args = [CLI, 'status', transcript, '--json', '--now', new Date(START).toISOString()];
  const status = JSON.parse(execFileSync(process.execPath, args, { env: scratch.env, encoding: 'utf8' }));

  expect(status).toMatchObject({ model: 'claude-opus-5-6', cache: { state: 'warm' }, cost: { unpricedRequests: 0 } });
  expect(status.context.tokens).toBeGreaterThan(300_000);
  expect(readRecords(transcript)[0].customTitle).toMatch(/^Demo/);
});

test('one seed gives one demo', ({ scratch }) => {
  const write = (config, seed) => {
    const demo = writeDemo({ root: scratch.root, config: scratch.folder(config) }, { now: START, days: 1, seed });
    return readFileSync(demo.transcript, 'utf8');
  };
  const first = write('a', 1);

  expect(write('b', 1) === first).toBe(true);
  expect(write('c', 2) === first).toBe(false);
});

test('the player keeps appending, and compacts before the window is full', ({ scratch }) => {
  vi.useFakeTimers({ now: START });
  const demo = writeDemo(scratch, { days: 0 });
  const before = readRecords(demo.transcript).length;

  const stop = play(demo);
  vi.advanceTimersByTime(20 * 60_000);
  stop();

  const compaction = readRecords(demo.transcript)
    .slice(before)
    .find((record) => record.subtype === 'compact_boundary');
  expect(compaction.compactMetadata.trigger).toBe('auto');
  expect(compaction.compactMetadata.preTokens).toBeLessThan(400_000);
});
