import { attempt } from '../core/attempt';
import { Cursor } from '../core/transcript/cursor';
import type { TranscriptRecord } from '../core/transcript/events';
import { readWanted } from './disk';

const FIRST_BYTES = 2 ** 13;
const CHUNK_BYTES = 2 ** 20;
/** A record that is looked for lies near one end of its file, unless images stand in the way. */
const MAX_SEARCH_BYTES = 32 * 2 ** 20;

type Pick<T> = (record: TranscriptRecord) => T | undefined;

/** The records of one file from `start` on, with their lines, read as they are asked for. A bad line has no record. */
export function* recordsIn(path: string, start = 0, end = Infinity): Generator<[TranscriptRecord | undefined, number]> {
  const cursor = new Cursor(path, start);
  for (let length = FIRST_BYTES, progress = 'more'; progress === 'more' && cursor.offset < end; length *= 2) {
    const records: [TranscriptRecord | undefined, number][] = [];
    const bytes = readWanted(cursor.wanted(Math.min(length, CHUNK_BYTES, end - cursor.offset)));
    progress = cursor.take(bytes, (...entry) => records.push(entry));
    yield* records;
  }
}

/** The first thing that `pick` finds. Nothing in a file that cannot be read. */
export const findFirst = <T>(path: string, pick: Pick<T>, start = 0): T | undefined =>
  attempt(() => {
    for (const [record] of recordsIn(path, start, start + MAX_SEARCH_BYTES)) {
      const found = record && pick(record);
      if (found !== undefined) return found;
    }
    return undefined;
  });

/** The last few things that `pick` finds before `end`: at least `count`, where there are as many. */
export function findLast<T>(path: string, pick: Pick<T>, end: number, count = 1): T[] {
  for (let length = FIRST_BYTES; ; length *= 4) {
    const records = attempt(() => [...recordsIn(path, Math.max(0, end - length), end)]) ?? [];
    const found = records.flatMap(([record]) => (record && pick(record)) ?? []);
    if (found.length >= count || length >= Math.min(end, MAX_SEARCH_BYTES)) return found as T[];
  }
}
