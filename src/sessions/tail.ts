import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { TranscriptRecord } from '../core/transcript/events';
import { parseLine } from '../core/transcript/parse';
import { LineSplitter } from './lines';

const CHUNK_BYTES = 2 ** 20;
const FINGERPRINT_BYTES = 256;

const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
const decoder = new TextDecoder();

/** `record` is absent for a bad line. */
export type RecordSink = (record: TranscriptRecord | undefined, line: number) => void;

/** `replaced` means that what was read before no longer holds, and a new `Tail` must start again. */
export type TailProgress = 'more' | 'done' | 'replaced';

/** Opens a regular file for the length of `use`. A pipe or device would block or never end. */
export function withFile<T>(path: string, use: (descriptor: number, size: number, inode: number) => T): T {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error(`${path} is not a file`);
    return use(descriptor, stats.size, stats.ino);
  } finally {
    closeSync(descriptor);
  }
}

export function readBytes(descriptor: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
}

/** Reads one transcript file from where it left off. It holds no descriptor between reads. */
export class Tail {
  private readonly splitter = new LineSplitter();
  private inode: number | undefined;
  private fingerprint: Buffer = Buffer.alloc(0);
  /** A last line that was whole JSON and was given out before its newline came. */
  private givenEarly: string | undefined;
  private retracted = false;

  /** `offset` is the start of a line, and `line` the number of lines before it. */
  constructor(
    readonly path: string,
    private readonly sink: RecordSink,
    public offset = 0,
    private line = 0,
  ) {}

  /** Reads at most one chunk, so that the caller can attend to other work in between. */
  read(): TailProgress {
    return withFile(this.path, (descriptor, size, inode) => {
      const isSameFile = (this.inode ?? inode) === inode && size >= this.offset;
      if (!isSameFile || (this.inode !== undefined && !this.fingerprintOf(descriptor).equals(this.fingerprint)))
        return 'replaced';
      const length = readSync(descriptor, chunk, 0, CHUNK_BYTES, this.offset);
      this.inode = inode;
      this.offset += length;
      this.fingerprint = this.fingerprintOf(descriptor);
      this.splitter.push(chunk.subarray(0, length), (bytes) => this.endLine(bytes));
      if (length && this.offset >= size) this.tryUnendedLine();
      return this.retracted ? 'replaced' : length && this.offset < size ? 'more' : 'done';
    });
  }

  readToEnd(): TailProgress {
    let progress = this.read();
    while (progress === 'more') progress = this.read();
    return progress;
  }

  /** The first and last bytes read, which tell a file rewritten in place from one that only grew. */
  private fingerprintOf(descriptor: number): Buffer {
    const length = Math.min(FINGERPRINT_BYTES, this.offset);
    return Buffer.concat([readBytes(descriptor, 0, length), readBytes(descriptor, this.offset - length, length)]);
  }

  private endLine(bytes: Buffer | undefined): void {
    const text = bytes && decoder.decode(bytes).trim();
    this.line++;
    if (this.givenEarly !== undefined) this.retracted ||= text !== this.givenEarly;
    else if (text !== '') this.sink(text === undefined ? undefined : parseLine(text), this.line);
    this.givenEarly = undefined;
  }

  private tryUnendedLine(): void {
    // A long line arrives in many appends, and joining its pieces at each of them would take quadratic time.
    if (this.givenEarly === undefined && !this.fingerprint.toString('latin1').trimEnd().endsWith('}')) return;
    const text = decoder.decode(this.splitter.rest()).trim();
    if (this.givenEarly !== undefined) {
      this.retracted ||= text !== this.givenEarly;
      return;
    }
    const record = parseLine(text);
    if (!record) return;
    this.givenEarly = text;
    this.sink(record, this.line + 1);
  }
}
