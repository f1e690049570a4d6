import { expect, test } from 'vitest';
import { quote } from '../../../src/core/cost/quote';
import { image } from '../../support/transcript';
import { models, OPUS, Talk } from './talk';

const usd = (amount) => expect.closeTo(amount, 6);
/** 411,900 cached and a reply of 100. */
const large = (options) => Talk.from(20_000, options).say('More.', 391_800).answer();
const WARM = 411_900 * OPUS.read + 100 * OPUS.write1h;

test('a warm send reads what is cached and writes the rest', () => {
  expect(large().quote({ kind: 'send' })).toMatchObject({ usd: usd(WARM), extraUsd: 0, rewriteTokens: 0 });
});

test.for([
  ['1h', 3.296],
  ['5m', 2.06],
])('a cold send writes the whole context on the %s tier', ([ttl, price]) => {
  expect(large({ ttl }).wait(4000).quote({ kind: 'send' }).usd).toEqual(usd(price));
  expect(large({ ttl }).quote({ kind: 'sendAfterExpiry' })).toMatchObject({ usd: usd(price), rewriteTokens: 411_900 });
});

test('a paste is written once and read ever after', () => {
  expect(large().quote({ kind: 'paste', tokens: 10_000 })).toMatchObject({
    extraUsd: usd(10_000 * OPUS.write1h),
    perRequestUsd: usd(10_000 * OPUS.read),
    breakEvenRequests: null,
    tokens: 422_000,
  });
});

test('a cheaper model pays back its rewrite, and a dearer one never does', () => {
  const cheaper = large().quote({ kind: 'switchModel', model: 'claude-sonnet-5-6' });
  expect(cheaper.usd).toEqual(usd(412_000 * 4e-6));
  expect(cheaper.breakEvenRequests).toBe(Math.ceil((412_000 * 4e-6 - WARM) / -cheaper.perRequestUsd));
  expect(large().quote({ kind: 'switchModel', model: 'claude-fable-5-2' }).breakEvenRequests).toBeNull();
});

test("a switch counts in the other model's tokenizer and at its price tier", () => {
  expect(large().quote({ kind: 'switchModel', model: 'claude-opus-4-6[1m]' }).tokens).toBeLessThan(350_000);
  expect(large().quote({ kind: 'switchModel', model: 'claude-haiku-5-5' }).usd).toEqual(usd(412_000 * 1e-6));
});

test('an effort change is free only where the model keeps its cache', () => {
  expect(large().quote({ kind: 'changeEffort' }).extraUsd).toBe(0);
  expect(large({ model: 'claude-opus-4-8' }).quote({ kind: 'changeEffort' }).usd).toEqual(usd(4.12));
});

test('fast mode rewrites at the fast price', () => {
  expect(large().quote({ kind: 'fastMode' }).usd).toEqual(usd(2 * 3.296));
});

test('compacting 626k to 62.5k cuts each later read tenfold', () => {
  const talk = Talk.from(20_000).say('More.', 605_800).answer();
  const state = { ...talk.state(), baseTokens: 20_000, compaction: { summaryTokens: 5000, tokensAfter: 62_500 } };
  const priced = (afterExpiry) => quote(state, { kind: 'compact', afterExpiry }, { now: talk.now, models });
  const read = 626_000 * OPUS.read;
  expect(read / (read + priced(false).perRequestUsd)).toBeCloseTo(10, 1);

  const summary = 5000 * OPUS.output;
  const warm = 625_900 * OPUS.read + 100 * OPUS.input + summary + 20_000 * OPUS.read + 42_500 * OPUS.write1h;
  expect(priced(false)).toMatchObject({ usd: usd(warm), tokens: 62_500, breakEvenRequests: 4 });
  expect(priced(true).usd).toEqual(usd(626_000 * OPUS.input + summary + 62_500 * OPUS.write1h));
});

test('/clear leaves the base, cached, even when images were about to be dropped', () => {
  const talk = new Talk()
    .say([image(9, 9)], 20_000)
    .answer()
    .say(Array(600).fill(image(9, 9)));
  const { baseTokens } = talk.state();
  expect(talk.quote({ kind: 'clear' })).toMatchObject({ usd: usd(baseTokens * OPUS.read), breakEvenRequests: 0 });
});

test('a subagent starts on the 5-minute tier, and is woken at its own warmth', () => {
  const main = large();
  const start = main.quote({ kind: 'startSubagent', tokens: 1000 });
  expect(start).toMatchObject({ extraUsd: usd((main.state().baseTokens + 1000) * OPUS.write5m), perRequestUsd: 0 });
  const wake = { kind: 'wakeSubagent', subagent: Talk.from(99_900, { ttl: '5m' }).state() };
  expect(main.quote(wake).extraUsd).toEqual(usd(99_900 * OPUS.read + 100 * OPUS.write5m));
  expect(main.wait(301).quote(wake).extraUsd).toEqual(usd(100_000 * OPUS.write5m));
});

test('with caching off, everything is plain input', () => {
  const talk = new Talk().prompt('Start.').reply('Done.', { input: 50_000, output: 100 });
  expect(talk.quote({ kind: 'send' }).usd).toEqual(usd(50_100 * OPUS.input));
});

test('an unknown price gives no amounts', () => {
  expect(large({ model: 'claude-next-9' }).quote({ kind: 'compact' })).toMatchObject({
    usd: null,
    extraUsd: null,
    perRequestUsd: null,
    breakEvenRequests: null,
  });
});
