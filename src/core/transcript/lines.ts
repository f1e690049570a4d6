export const NEWLINE = 0x0a;
/** Twice the API's 32 MB request limit, because the client stores media twice, and as much again to spare. */
export const MAX_LINE_BYTES = 128 * 2 ** 20;

export const NO_BYTES = new Uint8Array();
const decoder = new TextDecoder();

/** Whole lines, `bytes[from, to)`. `offset` is that of `bytes[0]` in the file. An empty run stands for a line over the limit. */
export type RunSink = (bytes: Uint8Array, from: number, to: number, offset: number) => void;

export const textIn = (bytes: Uint8Array, from: number, to: number): string =>
  decoder.decode(new Uint8Array(bytes.buffer, bytes.byteOffset + from, to - from)).trim();

/** Cuts a file's chunks into runs of whole lines, at `\n` only. A line over the limit is never held. */
export class LineSplitter {
  private held = 0;

  /** `offset` is where the next chunk starts in the file. `buffer` holds each cut line in turn: new memory is slow. */
  constructor(
    public offset = 0,
    private buffer: Uint8Array = NO_BYTES,
  ) {}

  /** `onRun` must not keep the bytes, which can be `chunk` itself. */
  push(chunk: Uint8Array, onRun: RunSink): void {
    const { offset, held } = this;
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    const start = held && end ? chunk.indexOf(NEWLINE) + 1 : 0;
    this.offset += chunk.length;
    if (start) {
      this.hold(chunk, 0, start);
      const line = this.rest();
      this.held = 0;
      onRun(line, 0, line.length, offset - held);
    }
    if (start < end) onRun(chunk, start, end, offset);
    this.hold(chunk, end, chunk.length);
  }

  /** The bytes after the last newline, until the next `push`. */
  rest(): Uint8Array {
    return this.held > MAX_LINE_BYTES ? NO_BYTES : this.buffer.subarray(0, this.held);
  }

  /** Frees the memory of past lines, for a file that may now be idle. */
  shrink(): void {
    if (!this.rest().length) this.buffer = NO_BYTES;
  }

  private hold(chunk: Uint8Array, from: number, to: number): void {
    const before = this.rest();
    this.held += to - from;
    if (this.held > MAX_LINE_BYTES) return;
    if (this.held > this.buffer.length) {
      this.buffer = new Uint8Array(Math.min(2 * this.held, MAX_LINE_BYTES));
      this.buffer.set(before);
    }
    this.buffer.set(chunk.subarray(from, to), before.length);
  }
}
