import { type PackedTimeline, type Stack, totalAt } from './timeline-patch';

/** Requests from `start` up to, and not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

/** Neighbouring requests drawn as one column. The largest stands for them, so that no spike is lost. */
export interface Bin extends Range {
  largest: number;
}

const FEWEST_REQUESTS = 5;

export function binsOf(timeline: PackedTimeline, stack: Stack, { start, end }: Range, maxBins: number): Bin[] {
  const size = Math.max(1, Math.ceil((end - start) / Math.max(1, maxBins)));
  const bins: Bin[] = [];
  for (let first = start; first < end; first += size) {
    const bin = { start: first, end: Math.min(end, first + size), largest: first };
    let peak = -1;
    for (let index = first; index < bin.end; index++) {
      const total = totalAt(timeline, index, stack);
      if (total > peak) [peak, bin.largest] = [total, index];
    }
    bins.push(bin);
  }
  return bins;
}

/** The nearest range that a timeline of `count` requests can show. */
export function fitRange({ start, end }: Range, count: number): Range {
  const length = Math.min(count, Math.max(FEWEST_REQUESTS, Math.round(end - start)));
  const first = Math.max(0, Math.min(count - length, Math.round(start)));
  return { start: first, end: first + length };
}

/** A `factor` below 1 zooms in. The request at `anchor` keeps its place. */
export function zoomRange({ start, end }: Range, factor: number, anchor: number, count: number): Range {
  const middle = anchor + 0.5;
  return fitRange({ start: middle - (middle - start) * factor, end: middle + (end - middle) * factor }, count);
}

/** Moves a range just far enough to hold a request. */
export function revealIn({ start, end }: Range, index: number): Range {
  const shift = Math.min(0, index - start) + Math.max(0, index + 1 - end);
  return { start: start + shift, end: end + shift };
}
