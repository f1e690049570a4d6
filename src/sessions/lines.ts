const NEWLINE = 0x0a;

/** Twice the API's 32 MB request limit, because the client stores media twice, and as much again to spare. */
export const MAX_LINE_BYTES = 128 * 2 ** 20;

/** Cuts a stream of bytes into lines at `\n` only. A line over the limit is given as `undefined`, and never held. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  private length = 0;

  /** `onLine` must not keep the bytes, which can be a view of `chunk`. */
  push(chunk: Buffer, onLine: (line: Buffer | undefined) => void): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const last = chunk.subarray(start, end);
      if (this.length + last.length > MAX_LINE_BYTES) onLine(undefined);
      else onLine(this.length ? Buffer.concat([...this.pieces, last]) : last);
      this.pieces = [];
      this.length = 0;
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.length += chunk.length - start;
    if (this.length > MAX_LINE_BYTES) this.pieces = [];
    else this.pieces.push(Buffer.from(chunk.subarray(start)));
  }

  /** The bytes after the last newline. */
  rest(): Buffer {
    return Buffer.concat(this.pieces);
  }
}
