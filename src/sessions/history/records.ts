import type { TranscriptRecord } from '../../core/transcript/events';
import { parseLine } from '../../core/transcript/parse';
import { NEWLINE, type Range, readRuns } from './chunks';

const LOOK_BACK_BYTES = 2 ** 13;

/** A line's record, exactly as the plain reader has it. */
export const recordIn = (bytes: Buffer, start: number, end: number): TranscriptRecord | undefined =>
  parseLine(bytes.toString('utf8', start, end).trim());

/** Every record of a range, parsed in full, with the offset of its line. */
export function recordsIn(
  descriptor: number,
  range: Range,
  onRecord: (record: TranscriptRecord, offset: number) => void,
): void {
  readRuns(descriptor, range, (bytes, from, to, base) => {
    const run = bytes.subarray(0, to);
    for (let start = from, end = from; start < to; start = end) {
      end = run.indexOf(NEWLINE, start) + 1 || to;
      const record = recordIn(bytes, start, end);
      if (record) onRecord(record, base + start);
    }
  });
}

export function recordAt(descriptor: number, offset: number, size: number): TranscriptRecord | undefined {
  let found: TranscriptRecord | undefined;
  recordsIn(descriptor, { start: offset, end: offset + 1, size }, (record) => {
    found = record;
  });
  return found;
}

/** The latest time among the main conversation's last few records before an offset. */
export function latestTimeBefore(descriptor: number, offset: number, records = 8): number {
  const times: number[] = [];
  for (let end = offset, length = LOOK_BACK_BYTES; end > 0 && times.length < records; end -= length, length *= 2) {
    recordsIn(descriptor, { start: Math.max(0, end - length), end, size: offset }, ({ time, isSidechain }) => {
      if (time && !isSidechain) times.push(time);
    });
  }
  return times.reduce((latest, time) => Math.max(latest, time), 0);
}
