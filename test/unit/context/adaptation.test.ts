import { expect, test } from 'vitest';
import { Backtest } from '../../../src/core/backtest';
import { estimateText } from '../../../src/core/tokens/measure';
import { parseLine } from '../../../src/core/transcript/parse';
import { models } from '../../support/gauge';
import { Transcript, toolUse } from '../../support/transcript';
import { korean, prose, stateFor, tokensIn } from './support';

const SIZES = [60, 25, 140, 40, 90, 15, 200, 70, 30, 110, 50, 160];
const code = (lines) => 'const total = items.reduce((sum, item) => sum + item.size, 0);\n'.repeat(lines);

/** A run of tool calls against an API that counts `countOf(result, index)` tokens for each result and its framing. */
function run(resultOf, countOf, { steps = SIZES.length, after = (_transcript) => {}, ...options } = {}) {
  const transcript = new Transcript(options).prompt('Go');
  let input = 20_000;
  for (let index = 0; index <= steps; index++) {
    const result = resultOf(SIZES[index % SIZES.length], index);
    transcript
      .reply([toolUse(`t${index}`, 'Bash', { command: 'ls' })], { write: input, output: 60 })
      .result(`t${index}`, result);
    after(transcript);
    input += 60 + Math.round(countOf(result, index));
  }
  const backtest = new Backtest({ models }, { role: 'main' });
  const rows = transcript
    .lines()
    .flatMap((line, index) => backtest.add(parseLine(line), index + 1) ?? [])
    .slice(1);
  const errors = rows.map((row) => Math.abs(row.predicted - row.actual));
  return { transcript, rows, errors, shares: rows.map((row, index) => errors[index] / (row.actual - row.previous)) };
}
const worstFrom = (values, index) => Math.max(...values.slice(index));
const asFitted = (text) => 10 + tokensIn(text);

test.each([0.6, 1.05, 2.1])(
  'Korean at %d tokens a syllable is learnt in two requests, and leaves English alone',
  (each) => {
    const countOf = (text) => 10 + text.match(/[가-힣]/g).length * each + text.match(/[ .]/g).length * 0.3;
    const { shares, transcript, rows } = run(korean, countOf);
    expect(worstFrom(shares, 2)).toBeLessThan(0.03);
    expect(rows.every((row) => row.upper >= row.actual)).toBe(true);
    const { calibration } = structuredClone(stateFor(transcript));
    expect(estimateText(korean(300), 'new', undefined, calibration).tokens / countOf(korean(300))).toBeCloseTo(1, 1);
    expect(estimateText(korean(300), 'old', undefined, calibration)).toEqual(estimateText(korean(300), 'old'));
    expect(estimateText(prose(300), 'new', undefined, calibration).tokens / tokensIn(prose(300))).toSatisfy(
      (ratio: number) => Math.abs(ratio - 1) < 0.06,
    );
  },
);

test('Korean mixed with code in changing shares is learnt too', () => {
  const mixed = (size, index) => korean(size * (index % 3)) + code(size);
  const { shares } = run(mixed, (text) => asFitted(text) + 0.5 * (text.match(/[가-힣]/g)?.length ?? 0));
  expect(worstFrom(shares, 3)).toBeLessThan(0.03);
});

test.each([0.7, 1.5])('a tokenizer that counts %d times as much is learnt in three requests', (scale) => {
  const mixed = (size, index) => (index % 2 ? prose(size) : code(size));
  const { shares } = run(mixed, (text) => asFitted(text) * scale, { model: 'claude-opus-7' });
  expect(shares[0]).toBeGreaterThan(0.25);
  expect(worstFrom(shares, 3)).toBeLessThan(0.04);
});

test('a tokenizer that changes in the middle of a conversation is learnt again', () => {
  const { shares } = run(code, (text, index) => asFitted(text) * (index < 40 ? 1 : 1.3), { steps: 60 });
  expect(worstFrom(shares, 46)).toBeLessThan(0.04);
});

test.each([
  ['leaves no record', () => {}],
  ['leaves a record of an unknown type', (transcript) => transcript.attachment('novel_hook')],
  [
    'seems to say nothing',
    (transcript) => transcript.attachment('hook_success', undefined, { hookEvent: 'PostToolUse' }),
  ],
])('a hook that adds 400 tokens and %s is learnt in four requests', (_, after) => {
  const { errors } = run(code, (text) => asFitted(text) + 400, { after });
  expect(errors[0]).toBeGreaterThan(350);
  expect(worstFrom(errors, 4)).toBeLessThan(60);
});

test('one odd step teaches nothing', () => {
  const { shares } = run(code, (text, index) => asFitted(text) + (index === 4 ? 3000 : 0));
  expect(worstFrom(shares, 5)).toBeLessThan(0.02);
});

test('a hook that speaks now and then raises the upper bound, not the estimate', () => {
  const { rows, shares } = run(code, (text, index) => asFitted(text) + (index % 5 === 2 ? 1500 : 0), { steps: 24 });
  expect(rows.slice(8).every((row) => row.upper >= row.actual)).toBe(true);
  expect(shares[20]).toBeLessThan(0.02);
});

test('counts that no content explains are not learnt', () => {
  for (const count of [-60, 50_000]) {
    const { calibration } = stateFor(run(code, () => count).transcript);
    expect(estimateText(code(100), 'new', undefined, calibration).tokens / tokensIn(code(100))).toBeCloseTo(1, 1);
  }
});

test("an old client's unrecorded task reminder is foreseen by its rhythm, and given up when it does not come", () => {
  const options = { version: '2.1.45', steps: 35 };
  const reminded = run(
    () => 'ok',
    (_, index) => 12 + (index % 10 === 3 ? 110 : 0),
    options,
  );
  expect(worstFrom(reminded.errors, 4)).toBeLessThan(10);
  expect(
    worstFrom(
      run(
        () => 'ok',
        () => 12,
        options,
      ).errors,
      10,
    ),
  ).toBeLessThan(10);
});
