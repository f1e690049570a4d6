import { quantile } from '../quantile';
import { type Call, inputOf } from '../transcript/usage';
import type { Health, Spread } from './types';

const BUCKETS = [50_000, 100_000, 200_000, 400_000, 600_000, null];

/** The requests of one context, in order. */
export interface CallSeries {
  calls: Call[];
  /** The places in `calls` of the first request after each compaction. */
  compactedBefore: number[];
}

function spreadOf(values: number[]): Spread {
  const at = (share: number) => quantile(values, share, 'nearest') ?? 0;
  const mean = Math.round(values.reduce((sum, value) => sum + value, 0) / (values.length || 1));
  return { median: at(0.5), p90: at(0.9), max: at(1), mean };
}

/** Of one conversation or of many. Growth leaves out the steps that shrink the context or count it anew. */
export function healthOf(series: CallSeries[]): Health {
  const inputs: number[] = [];
  const growths: number[] = [];
  const buckets = BUCKETS.map((below) => ({ below, requests: 0 }));
  let [read, total, compactions] = [0, 0, 0];
  for (const { calls, compactedBefore } of series) {
    const compacted = new Set(compactedBefore);
    compactions += compacted.size;
    for (const [index, call] of calls.entries()) {
      const input = inputOf(call);
      const before = compacted.has(index) ? undefined : calls[index - 1];
      if (before?.model === call.model && input >= inputOf(before)) growths.push(input - inputOf(before));
      const bucket = buckets.find(({ below }) => below === null || input < below);
      if (bucket) bucket.requests++;
      inputs.push(input);
      read += call.cacheRead;
      total += input;
    }
  }
  return {
    requests: inputs.length,
    input: { ...spreadOf(inputs), buckets },
    cacheReadRatio: total ? read / total : null,
    growth: spreadOf(growths),
    compactions,
    requestsPerCompaction: compactions ? Math.round(inputs.length / compactions) : null,
  };
}
