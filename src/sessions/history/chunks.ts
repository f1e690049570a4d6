import { readSync } from 'node:fs';
import { MAX_LINE_BYTES } from '../lines';

export const NEWLINE = 0x0a;

/** Small enough to still be in the processor's cache when it is searched. */
const CHUNK_BYTES = 2 ** 18;
const SHORTEST_READ = 2 ** 13;
/** Lines with a screenshot fit, so that they need no new memory. Pages that stay untouched cost nothing. */
const USUAL_LINE_BYTES = 2 ** 23;

let usual: Buffer | undefined;

/** The lines that start in `[start, end)` of a file's first `size` bytes. */
export interface Range {
  start: number;
  end: number;
  size: number;
}

/**
 * Gives a range as runs of whole lines, `bytes[from, to)`, where `base` is the offset of `bytes[0]` in the file.
 * Only the file's last line can lack its newline. Lines over the limit are left out, and never held.
 */
export function readRuns(
  descriptor: number,
  { start, end, size }: Range,
  onRun: (bytes: Buffer, from: number, to: number, base: number) => void,
): void {
  usual ??= Buffer.allocUnsafeSlow(USUAL_LINE_BYTES);
  let bytes = usual;
  // The byte before the range tells whether its first line is whole.
  let base = Math.max(0, start - 1);
  let skipping = start > 0;
  let held = 0;
  while (base < end) {
    const at = base + held;
    // Past the range's end, only the rest of one line is wanted.
    const wanted = Math.min(CHUNK_BYTES, Math.max(end - at, held, SHORTEST_READ), bytes.length - held, size - at);
    const read = readSync(descriptor, bytes, held, wanted, at);
    const filled = bytes.subarray(0, held + read);
    const atEnd = !read || base + filled.length >= size;
    const lastBreak = filled.subarray(held).lastIndexOf(NEWLINE);
    const whole = atEnd ? filled.length : lastBreak < 0 ? 0 : held + lastBreak + 1;
    if (whole) {
      const from = skipping ? filled.indexOf(NEWLINE) + 1 || whole : 0;
      const to = base + whole > end ? filled.indexOf(NEWLINE, end - base - 1) + 1 || whole : whole;
      if (from < to) onRun(bytes, from, to, base);
      skipping = false;
    }
    if (atEnd) return;
    skipping ||= filled.length - whole > MAX_LINE_BYTES;
    const done = skipping ? filled.length : whole;
    if (done) bytes.copyWithin(0, done, filled.length);
    base += done;
    held = filled.length - done;
    if (held === bytes.length) {
      bytes = Buffer.allocUnsafeSlow(Math.min(held * 4, MAX_LINE_BYTES + 1));
      filled.copy(bytes);
    }
  }
}
