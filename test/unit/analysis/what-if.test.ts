import { describe, expect, test } from 'vitest';
import { whatIf } from '../../../src/core/analysis/what-if';
import { toolUse } from '../../support/transcript';
import { OPUS, Talk } from './talk';

const replayed = (talk, policy) => whatIf(talk.conversation(), policy);
const characters = (count) => 'word '.repeat(count / 5);
/** A result of this many characters, at four a token. */
const result = (tool, count) => [tool, characters(count), {}, count / 4];
const capped = (calls, caps) =>
  replayed(
    Talk.from(20_000)
      .say()
      .call(...calls)
      .answer(),
    { kind: 'capOutput', ...caps },
  );

test.for([
  { kind: 'compactAt', tokens: 500_000 },
  { kind: 'clearResults', keep: 3, aboveTokens: 500_000 },
  { kind: 'capOutput', resultCharacters: 50_000, responseCharacters: 200_000 },
])('a policy that never acts changes nothing: $kind', (policy) => {
  const talk = Talk.from(20_000).say().call(['Bash', 5000]).answer().wait(4000).say().answer({ read: 0 });
  const { breakdown, timeline } = talk.analysis();
  const usd = expect.closeTo(breakdown.total.usd, 6);
  expect(replayed(talk, policy)).toMatchObject({
    usd,
    actualUsd: usd,
    savedUsd: 0,
    events: 0,
    tokens: timeline.tokens,
  });
});

describe('compacting at a size', () => {
  const policy = { kind: 'compactAt', tokens: 167_000 };

  test('pays for the summary and the new cache, then reads less', () => {
    const talk = Talk.from(20_000).say('More.', 300_000).answer().turns(50);
    const { summaryTokens, tokensAfter } = talk.state().compaction;
    const { events, savedUsd, tokens, settings } = replayed(talk, policy);
    const base = talk.state().baseTokens;
    const call = 20_000 * OPUS.read + 300_100 * OPUS.input + summaryTokens * OPUS.output;
    const first = 300_100 * OPUS.write1h - (tokensAfter - base) * OPUS.write1h;
    expect([events, tokens[1]]).toEqual([1, tokensAfter]);
    expect(savedUsd).toBeCloseTo(first - call + 50 * (320_100 - tokensAfter) * OPUS.read, 2);
    expect(settings).toEqual([{ name: 'autoCompactWindow', value: 200_000 }]);
  });

  test('costs more when the conversation ends right after', () => {
    expect(replayed(Talk.from(20_000).turns(15, 10_000), policy).savedUsd).toBeLessThan(0);
  });

  test('makes a real miss smaller too', () => {
    const talk = Talk.from(20_000).turns(20, 10_000);
    const before = replayed(talk, policy);
    const after = replayed(talk.wait(4000).say().answer({ read: 0 }), policy);
    expect(after.savedUsd - before.savedUsd).toBeCloseTo((talk.cached - after.tokens.at(-1)) * OPUS.write1h, 4);
  });

  test('does not thrash below what a compaction leaves, and names no setting that the client refuses', () => {
    expect(replayed(Talk.from(20_000).turns(5), { ...policy, tokens: 1000 })).toMatchObject({
      events: 0,
      settings: [],
    });
  });
});

test('clearing keeps the last results, and rewrites from the first one cleared', () => {
  const talk = Talk.from(20_000).say();
  for (let calls = 0; calls < 3; calls++) talk.call(['Bash', 30_000]);
  const { events, tokens, savedUsd } = replayed(talk.answer(), { kind: 'clearResults', keep: 1, aboveTokens: 100_000 });
  const [size, prefix] = [talk.cached - 2 * 29_990, 20_110];
  expect([events, tokens.at(-1)]).toEqual([2, size]);
  const actual = (talk.cached - 30_100) * OPUS.read + 30_100 * OPUS.write1h;
  expect(savedUsd).toBeCloseTo(actual - prefix * OPUS.read - (size - prefix) * OPUS.write1h, 6);
});

describe('capping tool output', () => {
  test('leaves a preview, and saves its write and every later read', () => {
    const talk = Talk.from(20_000).say().call(result('Bash', 20_000)).answer().turns(10);
    const { savedUsd, settings } = replayed(talk, { kind: 'capOutput', resultCharacters: 10_000 });
    expect(savedUsd).toBeCloseTo((5000 - 560) * (OPUS.write1h + 10 * OPUS.read), 6);
    expect(settings).toEqual([
      { name: 'bashOutputMaxChars', value: 10_000 },
      { name: 'MAX_MCP_OUTPUT_TOKENS', value: 2500 },
    ]);
  });

  test('exempts Read, and results at the limit or shorter than a preview', () => {
    expect(capped([result('Read', 40_000)], { resultCharacters: 10_000, responseCharacters: 10_000 }).events).toBe(0);
    expect(capped([result('Bash', 10_000)], { resultCharacters: 10_000 }).events).toBe(0);
    expect(capped([result('Bash', 2000)], { resultCharacters: 100 }).events).toBe(0);
  });

  test("replaces a response's largest results until they fit", () => {
    const calls = [result('Grep', 10_000), result('Bash', 28_000), result('Bash', 20_000)];
    expect([60_000, 40_000, 20_000].map((cap) => capped(calls, { responseCharacters: cap }).events)).toEqual([0, 1, 2]);
    const { actualPeakTokens, peakTokens } = capped(calls, { responseCharacters: 40_000 });
    expect(actualPeakTokens - peakTokens).toBeCloseTo(7000 - 560, -2);
  });

  test('counts each response apart', () => {
    const talk = Talk.from(20_000).say().call(result('Bash', 25_000)).call(result('Bash', 25_000)).answer();
    expect(replayed(talk, { kind: 'capOutput', responseCharacters: 30_000 }).events).toBe(0);
  });

  test('leaves a result that was seen whole, and replaces a smaller one that comes late', () => {
    const talk = Talk.from(20_000)
      .say()
      .answer({ blocks: [toolUse('early', 'Bash'), toolUse('late', 'Bash')] });
    Object.assign(talk.result('early', characters(25_000)), { fresh: 6350 }).answer();
    Object.assign(talk.result('late', characters(10_000)), { fresh: 2600 }).answer();
    const { actualPeakTokens, peakTokens } = replayed(talk, { kind: 'capOutput', responseCharacters: 30_000 });
    expect(actualPeakTokens - peakTokens).toBe(2500 - 560);
  });
});

test('an unknown price gives sizes and no amounts', () => {
  const talk = Talk.from(20_000, { model: 'claude-next-9' }).turns(20, 10_000);
  expect(replayed(talk, { kind: 'compactAt', tokens: 167_000 })).toMatchObject({
    usd: null,
    savedUsd: null,
    events: 1,
  });
});
