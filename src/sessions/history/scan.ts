import type { Source } from '../../core/conversation/conversation';
import type { Digest } from '../../core/history/digest';
import { Digester } from '../../core/history/digester';
import { LineSplitter, NEWLINE, type RunSink, textIn } from '../../core/transcript/lines';
import { parseLine, SCAN_WORDS } from '../../core/transcript/parse';
import { readBytes, withFile } from '../disk';
import { findLast, recordsIn } from '../records';
import { Sieve } from './sieve';

const UTF_16 = ['fffe', 'feff'];
/** Small enough to still be in the processor's cache when it is searched. */
const CHUNK_BYTES = 2 ** 18;
const SHORTEST_READ = 2 ** 13;
/** Timestamps can go backwards, so the time of the client's total is the latest of this many records. */
const RECORDS_BEFORE_TOTAL = 8;

const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
/** Holds a line with a few images. */
const lineBuffer = new Uint8Array(2 ** 23);
let sieve: Sieve | undefined;

/** The lines that start in `[start, end)` of a file's first `size` bytes. */
export interface ScanJob {
  path: string;
  role: Source['role'];
  start: number;
  end: number;
  size: number;
}

function readRuns(descriptor: number, { start, end, size }: ScanJob, onRun: RunSink): void {
  // The byte before the range tells whether its first line is whole.
  const splitter = new LineSplitter(Math.max(0, start - 1), lineBuffer);
  let reached = splitter.offset;
  const inRange: RunSink = (bytes, from, to, offset) => {
    const lineAt = (place: number) =>
      place > offset + from ? bytes.indexOf(NEWLINE, place - offset - 1) + 1 || to : from;
    const [first, last] = [Math.min(to, lineAt(start)), offset + to > end ? lineAt(end) : to];
    if (first < last) onRun(bytes, first, last, offset);
    reached = offset + to;
  };
  while (reached < end && splitter.offset < size) {
    // Past the range's end, only the rest of one line is wanted.
    const wanted = Math.max(end - splitter.offset, splitter.offset - end, SHORTEST_READ);
    const bytes = readBytes(descriptor, splitter.offset, Math.min(CHUNK_BYTES, wanted, size - splitter.offset), chunk);
    if (!bytes.length) break;
    splitter.push(bytes, inRange);
  }
  if (reached >= end) return;
  const rest = splitter.rest();
  inRange(rest, 0, rest.length, splitter.offset - rest.length);
}

/** Parses only the lines that hold a word of a record that the digester has a use for. */
const digestWith =
  (digester: Digester): RunSink =>
  (bytes, from, to, offset) => {
    const run = Buffer.from(bytes.buffer, bytes.byteOffset, to);
    sieve ??= new Sieve(SCAN_WORDS);
    sieve.search(run, from, (found) => {
      const [start, end] = [run.lastIndexOf(NEWLINE, found) + 1, run.indexOf(NEWLINE, found) + 1 || to];
      const record = parseLine(textIn(run, start, end));
      if (record) digester.add(record, offset + start);
      return end;
    });
  };

/** The digest of one range of a file. Throws when the file cannot be read. */
export function scan(job: ScanJob): Digest {
  const { path, role, start, size } = job;
  const digester = new Digester();
  return withFile(path, (descriptor) => {
    if (role !== 'sideCalls') readRuns(descriptor, job, digestWith(digester));
    else for (const [record] of recordsIn(path, 0, size)) if (record) digester.addSideCall(record);
    const digest = digester.finish();
    if (!start && !digest.calls.ids.length && UTF_16.includes(readBytes(descriptor, 0, 2).toString('hex'))) {
      throw new Error('it is UTF-16, and a transcript must be UTF-8');
    }
    const { clientCost } = digest;
    if (clientCost) {
      const times = findLast(
        path,
        (record) => (record.isSidechain ? undefined : record.time),
        clientCost.offset,
        RECORDS_BEFORE_TOTAL,
      );
      clientCost.until = Math.max(0, ...times);
    }
    return digest;
  });
}
