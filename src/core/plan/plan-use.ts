import type { PlanReading } from '../guard/plan';
import { BLOCK_LENGTH, includes, type Period, periodAt } from '../history/periods';
import { quantile } from '../quantile';
import type { Spending, Spent } from './spending';

/** A percentage of the 5-hour limit that the user saw in a block. Without `at`, it stands for the whole block. */
export interface TypedReading {
  block: number;
  percent: number;
  at?: number;
}

/** Percentage points of the 5-hour limit, and what this machine spent while they went. */
export interface PlanUse extends Period, Spent {
  points: number;
}

export interface PlanComparison {
  source: 'typed' | 'guard';
  use: PlanUse;
  pointsPerUsd: number | null;
  /** The median of the other blocks that have a reading. */
  usual?: { pointsPerUsd: number; blocks: number; expectedPoints: number };
  verdict: 'unpriced' | 'nothingHere' | 'tooLittle' | 'noOtherBlocks' | 'usual' | 'higher' | 'lower';
  /** Stretches in which the limit rose by far more than this machine's requests account for. */
  unexplained: PlanUse[];
}

/** Percentages are rounded, so fewer points than this say little. */
const TELLING_POINTS = 5;
const UNUSUAL_RATIO = 1.5;
const UNEXPLAINED_RATIO = 2;
/** A response's limits can be read before its records are written, or after. */
const LAG_MS = 120_000;
/** Reset times closer than this name one window. */
const SAME_WINDOW_MS = 1_800_000;

/** The rise to each reading from the one before it, or from the opening of its window, which can be elsewhere. */
function risesOf(readings: PlanReading[], blocks: Period[], spending: Spending): PlanUse[] {
  const openingOf = ({ at, resetsAt }: PlanReading) => {
    const block = periodAt(blocks, at);
    return resetsAt ? resetsAt - BLOCK_LENGTH : block && includes(block, at) ? block.start : at;
  };
  const rises: PlanUse[] = [];
  let last: PlanReading | undefined;
  for (const reading of readings.filter(({ kind }) => kind === 'five_hour').sort((a, b) => a.at - b.at)) {
    const before = last && Math.abs(openingOf(last) - openingOf(reading)) < SAME_WINDOW_MS ? last : undefined;
    // An idle conversation can report an older, lower figure.
    if (before && reading.percentUsed <= before.percentUsed) continue;
    if (reading.resetsAt && reading.resetsAt < reading.at) continue;
    const period = { start: before?.at ?? openingOf(reading), end: reading.at };
    rises.push({ ...period, ...spending(period), points: reading.percentUsed - (before?.percentUsed ?? 0) });
    last = reading;
  }
  return rises;
}

const joined = (a: PlanUse, b: PlanUse): PlanUse => ({
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end),
  points: a.points + b.points,
  requests: a.requests + b.requests,
  usd: a.usd === null || b.usd === null ? null : a.usd + b.usd,
});

const rateOf = (use: PlanUse | undefined): number | undefined =>
  use?.usd && use.points >= TELLING_POINTS ? use.points / use.usd : undefined;

const isFarAbove = (points: number, other: number, ratio: number): boolean =>
  points >= other * ratio && points - other >= TELLING_POINTS;

function verdictOf({ points, usd, requests }: PlanUse, expected: number | undefined): PlanComparison['verdict'] {
  if (usd === null) return 'unpriced';
  if (Math.max(points, expected ?? 0) < TELLING_POINTS) return 'tooLittle';
  if (!requests) return 'nothingHere';
  if (expected === undefined) return 'noOtherBlocks';
  if (isFarAbove(points, expected, UNUSUAL_RATIO)) return 'higher';
  return isFarAbove(expected, points, UNUSUAL_RATIO) ? 'lower' : 'usual';
}

export interface PlanEvidence {
  blocks: Period[];
  recorded: PlanReading[];
  typed: TypedReading[];
  spending: Spending;
}

/** How a block's percent per dollar compares with the user's other blocks. Nothing when it has no reading. */
export function comparePlanUse(block: Period, evidence: PlanEvidence): PlanComparison | undefined {
  const { blocks, recorded, typed, spending } = evidence;
  const allRises = risesOf(recorded, blocks, spending);
  const risesIn = (period: Period) => allRises.filter(({ end }) => includes(period, end));
  const typedIn = ({ start }: Period) => typed.find((reading) => reading.block === start);
  function useIn(period: Period): PlanUse | undefined {
    const reading = typedIn(period);
    const seen = { start: period.start, end: Math.min(period.end, reading?.at ?? period.end) };
    if (reading) return { ...seen, ...spending(seen), points: reading.percent };
    const rises = risesIn(period);
    return rises.length ? rises.reduce(joined) : undefined;
  }

  const use = useIn(block);
  if (!use) return undefined;
  const rates = blocks.flatMap((other) => (other.start === block.start ? [] : (rateOf(useIn(other)) ?? [])));
  const median = ((quantile(rates, 0.5) ?? 0) + (quantile(rates, 0.5, 'upper') ?? 0)) / 2;
  const usual = median
    ? { pointsPerUsd: median, blocks: rates.length, expectedPoints: median * (use.usd ?? 0) }
    : undefined;

  const rises = risesIn(block);
  const unexplained = rises.filter((rise) => {
    const { requests, usd } = spending({ start: rise.start - LAG_MS, end: rise.end + LAG_MS });
    const rest = rises.filter((other) => other !== rise);
    const rate = requests ? median || rateOf(rest.length ? rest.reduce(joined) : undefined) : 0;
    return usd !== null && rate !== undefined && isFarAbove(rise.points, rate * usd, UNEXPLAINED_RATIO);
  });
  return {
    source: typedIn(block) ? 'typed' : 'guard',
    use,
    pointsPerUsd: use.usd ? use.points / use.usd : null,
    usual: use.usd === null ? undefined : usual,
    verdict: verdictOf(use, usual?.expectedPoints),
    unexplained,
  };
}
