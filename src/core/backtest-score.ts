import type { BacktestRow } from './backtest';
import { quantile } from './quantile';

/** A step that adds this many tokens or more is large. */
export const LARGE_STEP = 1000;

/** Errors in tokens, then as shares. A figure is absent when no request bears on it. */
export interface Score {
  steps: number;
  largeSteps: number;
  compactions: number;
  median?: number;
  p90?: number;
  /** Of what the step added. */
  largeMedian?: number;
  largeP90?: number;
  upperHolds?: number;
  upperSlack?: number;
  /** Of the whole context. */
  afterCompaction?: number;
}

const errorOf = (row: BacktestRow): number => Math.abs(row.predicted - row.actual);
const growthOf = (row: BacktestRow): number => row.actual - row.previous;

export function scoreOf(rows: BacktestRow[]): Score {
  const ordinary = rows.filter((row) => row.kind === 'ordinary');
  const large = ordinary.filter((row) => growthOf(row) >= LARGE_STEP);
  const compacted = rows.filter((row) => row.kind === 'compacted' && row.actual);
  const errors = ordinary.map(errorOf);
  const shares = large.map((row) => errorOf(row) / growthOf(row));
  const slacks = large.map((row) => (row.upper - row.actual) / growthOf(row));
  const afterCompaction = compacted.map((row) => errorOf(row) / row.actual);
  return {
    steps: ordinary.length,
    largeSteps: large.length,
    compactions: compacted.length,
    median: quantile(errors, 0.5),
    p90: quantile(errors, 0.9),
    largeMedian: quantile(shares, 0.5),
    largeP90: quantile(shares, 0.9),
    upperHolds: large.length ? slacks.filter((slack) => slack >= 0).length / large.length : undefined,
    upperSlack: quantile(slacks, 0.5),
    afterCompaction: quantile(afterCompaction, 0.5),
  };
}

/** The same requests as a gauge that only repeats the last usage would have answered them. */
export const asLastUsage = (rows: BacktestRow[]): BacktestRow[] =>
  rows.map((row) => ({ ...row, predicted: row.previous, upper: row.previous }));
