import { Conversation } from '../../core/conversation/conversation';
import type { ModelTable } from '../../core/cost/models';
import { parseLine } from '../../core/transcript/parse';
import type { Host } from './host';

/** Small, because a prompt that arrives meanwhile waits for the chunk that is being parsed. */
const CHUNK_BYTES = 128 * 1024;
/** With more than this unread, the end of the file stands in until the rest has been read. */
const BACKLOG_BYTES = 2 * 2 ** 20;
const NEWLINE = 0x0a;

type Role = 'main' | 'root';

function decode(pieces: Uint8Array[]): string {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return new TextDecoder().decode(bytes);
}

/** Reads one transcript onwards from `offset`. */
class Cursor {
  readonly conversation: Conversation;
  /** Kept as bytes, because the client's decoder cannot carry half a character over to the next chunk. */
  private unended: Uint8Array[] = [];
  private line = 0;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly file: { path: string; role: Role; models: ModelTable },
    public offset = 0,
  ) {
    this.conversation = new Conversation({ models: file.models });
  }

  async readTo(host: Host, size: number): Promise<void> {
    while (this.offset < size) {
      this.reading ??= this.readChunk(host).finally(() => {
        this.reading = undefined;
      });
      await this.reading;
    }
  }

  private async readChunk(host: Host): Promise<void> {
    const bytes = await host.readBytes(this.file.path, this.offset, CHUNK_BYTES);
    if (!bytes.length) throw new Error('The transcript has become shorter.');
    this.offset += bytes.length;
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    const ended = end ? [...this.unended.splice(0), bytes.subarray(0, end - 1)] : [];
    this.unended.push(bytes.subarray(end));
    for (const text of decode(ended).split('\n')) {
      const record = parseLine(text);
      if (record) this.conversation.add(record, ++this.line, { role: this.file.role });
    }
  }
}

/** Follows a transcript through the same core as the editor, so that both name the same price. */
export class Transcript {
  private whole: Cursor;
  private end: Cursor | undefined;
  private size = 0;

  constructor(
    readonly path: string,
    readonly models: ModelTable,
    readonly role: Role = 'main',
  ) {
    this.whole = new Cursor(this);
  }

  /** The conversation now. While not `complete`, only its context and cache can be trusted. */
  async read(host: Host): Promise<{ conversation: Conversation; complete: boolean }> {
    // A client writes its transcript only at the first prompt.
    const { size } = await host.stat(this.path).catch(() => ({ size: 0 }));
    if (size < this.size) [this.whole, this.end] = [new Cursor(this), undefined];
    this.size = size;
    const complete = size - this.whole.offset <= BACKLOG_BYTES;
    if (complete) this.end = undefined;
    else if (!this.end || size - this.end.offset > BACKLOG_BYTES) this.end = await this.findEnd(host, size);
    const cursor = this.end ?? this.whole;
    await cursor.readTo(host, size);
    return { conversation: cursor.conversation, complete };
  }

  /** Works off what `read` has left. */
  readAll(host: Host): Promise<void> {
    return this.whole.readTo(host, this.size);
  }

  /** Reaches back until it holds two responses, since the first may have lost its opening records. */
  private async findEnd(host: Host, size: number): Promise<Cursor> {
    for (let length = CHUNK_BYTES; ; length *= 3) {
      const cursor = new Cursor(this, Math.max(0, size - length));
      await cursor.readTo(host, size);
      if (length >= size || cursor.conversation.main.requestCount > 1) return cursor;
    }
  }
}
