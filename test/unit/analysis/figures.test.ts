import { expect, test } from 'vitest';
import { healthOf } from '../../../src/core/analysis/health';
import { usage } from '../../support/transcript';
import { OPUS, sum, Talk } from './talk';

const usd = (amount) => expect.closeTo(amount, 6);

test('the timeline labels each request with its prompt and tools, and marks what happened', () => {
  const talk = new Talk().say('Fix the bug.', 50_000).call(['Read', 50], ['Read', 50], ['Bash', 50]).answer();
  talk
    .say('Test it.')
    .answer({ model: 'claude-sonnet-5-6', read: 0 })
    .compactTo(25_000)
    .answer({ model: 'claude-sonnet-5-6' });
  const { labels, prompt, tools, model, marks, line, usd: costs } = talk.analysis().timeline;
  const named = (column) => column.map((index) => labels[index]);
  expect(named(prompt)).toEqual(['Fix the bug.', 'Fix the bug.', 'Test it.', 'Test it.']);
  expect(named(tools)).toEqual(['Read ×2, Bash', '', '', '']);
  expect(named(model)).toEqual(['Opus 5.6', 'Opus 5.6', 'Sonnet 5.6', 'Sonnet 5.6']);
  expect(line).toEqual([2, 8, 10, 13]);
  expect(marks).toEqual([
    { index: 2, kind: 'model', detail: 'Sonnet 5.6' },
    { index: 2, kind: 'miss', detail: 'model' },
    { index: 3, kind: 'compaction' },
  ]);
  expect(sum(Object.values(costs).flat())).toEqual(usd(talk.analysis().breakdown.total.usd));
});

test('the breakdown sets shares of tokens beside shares of cost', () => {
  const talk = new Talk().prompt('Go.').reply('Done.', { read: 90_000, write: 9000, output: 1000 });
  const total = 90_000 * OPUS.read + 9000 * OPUS.write1h + 1000 * OPUS.output;
  const write = talk.analysis().breakdown.byKind.find(({ kind }) => kind === 'cacheWrite');
  expect(write).toMatchObject({ tokenShare: 0.09, usdShare: usd(0.072 / total) });
});

test("an advisor's cost goes to its own model, and a subagent's to the subagents", () => {
  const iterations = [
    { type: 'advisor_message', model: 'claude-fable-5-2', ...usage({ input: 100_000 }) },
    { type: 'message', ...usage({ input: 10_000 }) },
  ];
  const talk = new Talk().prompt('Go.').reply('Done.', { input: 110_000, iterations });
  talk.records.push(...new Talk({ name: 'a', agentId: 'a1' }).prompt('Look.').reply('Seen.', { input: 5000 }).records);
  const { byModel, bySource } = talk.analysis().breakdown;
  expect(byModel).toMatchObject([
    { model: 'Fable 5.2', usd: usd(0.8) },
    { model: 'Opus 5.6', usd: usd(0.06) },
  ]);
  expect(bySource).toMatchObject([
    { source: 'main', usd: usd(0.84) },
    { source: 'subagent', usd: usd(0.02) },
  ]);
});

test('the burn rate is of the last hour of work', () => {
  const ask = (talk) => talk.prompt('Go.').reply('Done.', { input: 250_000 });
  const talk = ask(new Talk());
  expect(talk.analysis().burnRate).toBeNull();
  ask(ask(talk.wait(7200)).wait(1800));
  expect(talk.analysis().burnRate).toMatchObject({ usdPerHour: usd(4), minutes: 30, until: talk.now });
});

test('health spreads input and growth, and counts compactions', () => {
  const { health } = Talk.from(40_000).turns(2, 29_900).turns(1, 900).compactTo(30_000).answer().analysis();
  expect(health).toMatchObject({
    requests: 5,
    input: { median: 70_000, max: 101_000 },
    growth: { median: 30_000, mean: 20_333 },
    cacheReadRatio: 210_000 / 341_000,
    compactions: 1,
    requestsPerCompaction: 5,
  });
  expect(health.input.buckets.map((bucket) => bucket.requests)).toEqual([2, 1, 2, 0, 0, 0]);
});

test('an empty conversation has no figures, and no failure', () => {
  expect(healthOf([])).toMatchObject({ requests: 0, cacheReadRatio: null, requestsPerCompaction: null });
  expect(new Talk().analysis()).toMatchObject({ misses: [], findings: [], timeline: { tokens: [] } });
});
