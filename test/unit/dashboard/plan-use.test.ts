import { expect, test } from 'vitest';
import { blocksOf } from '../../../src/core/history/periods';
import { comparePlanUse } from '../../../src/core/plan/plan-use';
import { spendingOf } from '../../../src/core/plan/spending';
import { describePlanUse } from '../../../src/core/plan/usage-words';
import { translator } from '../../../src/core/text';
import { readCall } from '../../../src/core/transcript/usage';
import { models } from '../../support/gauge';
import { START, usage } from '../../support/transcript';

const at = (hours) => START + hours * 3_600_000;

/** `spent` is pairs of hour and dollars. The block that is judged starts at hour 0. */
function compare(spent, { typed = [], recorded = [] }) {
  const calls = spent.map(([hour, usd, model = 'claude-opus-5-6']) =>
    readCall({ id: `m${hour}`, model, usage: usage({ output: usd * 50_000 }) }, undefined, at(hour)),
  );
  const blocks = blocksOf(calls.map(({ time }) => time));
  return comparePlanUse(
    blocks.find(({ start }) => start === at(0)),
    {
      blocks,
      spending: spendingOf(calls, models),
      typed: typed.map(([hour, percent, seen]) => ({ block: at(hour), percent, at: seen && at(seen) })),
      recorded: recorded.map(([hour, percentUsed, resets = 5, kind = 'five_hour']) => ({
        at: at(hour),
        kind,
        percentUsed,
        resetsAt: resets && at(resets),
      })),
    },
  );
}

// Three earlier blocks at 2, 2 and 9 points a dollar.
const EARLIER = [
  [-30, 10],
  [-20, 20],
  [-10, 5],
];
const TYPED = [
  [-30, 20],
  [-20, 40],
  [-10, 45],
];

test.each([
  [22, 'usual'],
  [29, 'usual'],
  [60, 'higher'],
  [8, 'lower'],
])('%i%% for $10 against a median of 2%% a dollar is %s', (percent, verdict) => {
  const plan = compare([...EARLIER, [0.5, 10]], { typed: [...TYPED, [0, percent]] });
  expect(plan).toMatchObject({ source: 'typed', verdict, usual: { blocks: 3 } });
  expect(plan.usual.expectedPoints).toBeCloseTo(20);
});

test('says how much is not explained', () => {
  const plan = compare([...EARLIER, [0.5, 10]], { typed: [...TYPED, [0, 60]] });
  expect(describePlanUse(plan, translator())).toEqual([
    "60% of the 5-hour limit went while this machine spent $10.00. That is 6% per dollar. The median of other blocks (3) is 2% per dollar. That predicts 20%, so about 40% of the limit is not explained by this machine's transcripts.",
  ]);
});

test('a percentage is set against what was spent before it was seen', () => {
  const plan = compare([...EARLIER, [0.5, 10], [3, 30]], { typed: [...TYPED, [0, 20, 1]] });
  expect(plan).toMatchObject({ verdict: 'usual', use: { requests: 1 } });
});

test('gives no verdict without the evidence for one', () => {
  expect(compare([...EARLIER, [0.5, 10]], { typed: TYPED })).toBeUndefined();
  expect(compare([[0.5, 10]], { typed: [[0, 60]] }).verdict).toBe('noOtherBlocks');
  expect(compare([...EARLIER, [0.5, 0.1]], { typed: [...TYPED, [0, 2]] }).verdict).toBe('tooLittle');
  expect(compare([[0.5, 10]], { typed: [[0, 30, 0.25]] }).verdict).toBe('nothingHere');
  const unpriced = compare([...EARLIER, [0.5, 1], [1, 1, 'claude-unheard-9']], { typed: [...TYPED, [0, 60]] });
  expect(unpriced).toMatchObject({ verdict: 'unpriced', pointsPerUsd: null, usual: undefined });
});

test("finds the stretch in the guard's readings that no request explains, by the block's own rate", () => {
  const plan = compare(
    [
      [0.5, 5],
      [1, 5],
      [3, 0.5],
      [4, 5],
    ],
    {
      recorded: [
        [0.51, 10],
        [1.01, 20],
        [2, 77, 100, 'seven_day'],
        [3.01, 55],
        [3.5, 20],
        [4.01, 65],
      ],
    },
  );
  expect(plan).toMatchObject({ source: 'guard', use: { points: 65, requests: 4 } });
  expect(plan.unexplained).toMatchObject([{ start: at(1.01), end: at(3.01), points: 35 }]);
});

test('a window that another device opened shows as use before the first request', () => {
  const plan = compare([...EARLIER, [0.5, 1]], { typed: TYPED, recorded: [[0.51, 42, 3]] });
  expect(plan.unexplained).toMatchObject([{ start: at(-2), points: 42 }]);
});

test('a reset within a block, or a reading that comes just before its records, is not unexplained', () => {
  const plan = compare([...EARLIER, [0.5, 10], [1.01, 10], [3.5, 5]], {
    typed: TYPED,
    recorded: [
      [0.51, 20, 3],
      [1, 40, 3],
      [3.51, 10, 8],
    ],
  });
  expect(plan).toMatchObject({ use: { points: 50 }, unexplained: [] });
});
