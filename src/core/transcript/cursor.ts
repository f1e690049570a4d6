import { hashOf } from '../text';
import type { TranscriptRecord } from './events';
import { LineSplitter, NEWLINE, NO_BYTES, textIn } from './lines';
import { parseLine } from './parse';

const EDGE_BYTES = 256;

/** What the reader asks of whoever has the files: these ranges of this one. */
export interface Wanted {
  path: string;
  ranges: { offset: number; length: number }[];
}

/** The answer. A part is short at the file's end, and is not kept. */
export interface FileBytes {
  size: number;
  modifiedAt: number;
  inode?: number;
  parts: Uint8Array[];
}

/** `record` is absent for a bad line. */
export type RecordSink = (record: TranscriptRecord | undefined, line: number) => void;

/** `text` is absent for a line over the limit. */
type LineSink = (text: string | undefined, line: number) => void;
/** `replaced` means that what was read before no longer holds, and a new cursor must start again. */
type Progress = 'more' | 'done' | 'replaced';

/** Bytes that were read, by their hash, so that a saved cursor holds no text. */
type Edge = { offset: number; length: number; hash: number };

const edgeOf = (bytes: Uint8Array, offset: number): Edge => ({
  offset,
  length: bytes.length,
  hash: hashOf(textIn(bytes, 0, bytes.length)),
});

const opens = ({ length, hash }: Edge, bytes: Uint8Array) => edgeOf(bytes.subarray(0, length), 0).hash === hash;

/** A place in one transcript file. It asks for the next bytes, and turns them into records. */
export class Cursor {
  private splitter: LineSplitter;
  private line = 0;
  private seen: Omit<FileBytes, 'parts'> | undefined;
  /** The file's first bytes and the last ones read tell a rewritten file from one that only grew. */
  private first = edgeOf(NO_BYTES, 0);
  private last: Edge;
  /** The hash of a last line that was whole JSON and was given out before its newline came. */
  private givenEarly: number | undefined;

  /** A first line that `start` cuts is a bad one. */
  constructor(
    readonly path: string,
    readonly start = 0,
  ) {
    this.splitter = new LineSplitter(start);
    this.last = edgeOf(NO_BYTES, start);
  }

  get offset(): number {
    return this.splitter.offset;
  }

  wanted(length: number): Wanted {
    const next = { offset: this.last.offset, length: this.last.length + length };
    return { path: this.path, ranges: [{ offset: 0, length: EDGE_BYTES }, next] };
  }

  /** Lets go of a line that has not ended. It is read again. */
  dropUnended(): void {
    const rest = this.splitter.rest();
    if (!rest.length) return;
    this.splitter = new LineSplitter(this.offset - rest.length);
    this.last = edgeOf(rest, this.offset);
  }

  take(file: FileBytes, sink: RecordSink): Progress {
    return this.takeLines(file, (text, line) => sink(text === undefined ? undefined : parseLine(text), line));
  }

  takeLines(file: FileBytes, sink: LineSink): Progress {
    const { size, modifiedAt, inode, parts } = file;
    const [first = NO_BYTES, next = NO_BYTES] = parts;
    const { seen = file } = this;
    const isSameFile =
      inode === seen.inode && (size > seen.size || (size === seen.size && modifiedAt === seen.modifiedAt));
    if (!isSameFile || !opens(this.first, first) || !opens(this.last, next)) return 'replaced';
    const [chunk, last] = [next.subarray(this.offset - this.last.offset), next.subarray(-EDGE_BYTES)];
    this.seen = { size, modifiedAt, inode };
    this.first = edgeOf(first, 0);
    this.last = edgeOf(last, this.last.offset + next.length - last.length);

    let isRetracted = false;
    const give = (text: string | undefined, line: number) => {
      if (this.givenEarly !== undefined) isRetracted ||= hashOf(text ?? '') !== this.givenEarly;
      else if (text !== '') sink(text, line);
      this.givenEarly = undefined;
    };
    this.splitter.push(chunk, (bytes, from, to) => {
      if (from === to) give(undefined, ++this.line);
      for (let start = from, end = from; start < to; start = end) {
        // Other bytes than the chunk's are one line that was joined from several.
        end = bytes === chunk ? bytes.indexOf(NEWLINE, start) + 1 : to;
        give(textIn(bytes, start, end), ++this.line);
      }
    });
    if (isRetracted) return 'replaced';
    if (chunk.length && this.offset < size) return 'more';
    this.splitter.shrink();
    // A long line arrives in many appends, and parsing it at each of them would take quadratic time.
    const mayBeWhole =
      chunk.length > 0 && (this.givenEarly !== undefined || textIn(last, 0, last.length).endsWith('}'));
    return mayBeWhole ? this.takeUnended(sink) : 'done';
  }

  private takeUnended(sink: LineSink): Progress {
    const rest = this.splitter.rest();
    const text = textIn(rest, 0, rest.length);
    if (this.givenEarly !== undefined) return hashOf(text) === this.givenEarly ? 'done' : 'replaced';
    if (text && parseLine(text)) {
      this.givenEarly = hashOf(text);
      sink(text, this.line + 1);
    }
    return 'done';
  }
}
