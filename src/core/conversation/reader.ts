import { Cursor, type FileBytes, type Wanted } from '../transcript/cursor';
import { MAX_LINE_BYTES } from '../transcript/lines';
import { Conversation, type Source } from './conversation';
import type { ThreadOptions } from './thread';

const PREVIEW_BYTES = 128 * 1024;
const PREVIEW_ABOVE_BYTES = 2 ** 20;

export interface ConversationFile {
  path: string;
  source: Source;
}

/**
 * The one path from a conversation's files to its state. It does no I/O: its user reads what is `wanted`, and gives
 * that to `take`, until nothing is.
 */
export class Reader {
  conversation: Conversation;
  private readonly files = new Map<string, { source: Source; cursor: Cursor }>();
  private readonly unread = new Set<string>();
  /** The end of a long transcript, read first. It shows the context and the cache, but not the cost. */
  private end: { conversation: Conversation; cursor: Cursor; isRead: boolean } | undefined;

  /** With `previews`, `preview` stands in while a long transcript is read for the first time. */
  constructor(
    readonly main: ConversationFile,
    private readonly options: ThreadOptions & { previews?: boolean },
  ) {
    this.conversation = new Conversation(options);
    this.notice(main);
  }

  get known(): ConversationFile[] {
    return [...this.files].map(([path, { source }]) => ({ path, source }));
  }

  get bytesRead(): number {
    return [...this.files.values()].reduce((sum, { cursor }) => sum + cursor.offset, 0);
  }

  get preview(): Conversation | undefined {
    return this.end?.isRead ? this.end.conversation : undefined;
  }

  /** Says that a file is new or may have changed. */
  notice({ path, source }: ConversationFile): void {
    if (!this.files.has(path)) this.files.set(path, { source, cursor: new Cursor(path) });
    if (this.end && path === this.main.path) this.end.isRead = false;
    this.unread.add(path);
  }

  /** At most `length` new bytes, so that the caller can attend to other work in between. */
  wanted(length: number): Wanted | undefined {
    const [path = ''] = this.unread;
    return (this.end?.isRead === false ? this.end : this.files.get(path))?.cursor.wanted(length);
  }

  /** `bytes` is absent for a file that has gone. What was read from it goes too. */
  take({ path, ranges }: Wanted, bytes: FileBytes | undefined): void {
    const file = this.files.get(path);
    // A change that was noticed meanwhile can have put the end first.
    if (!file || ranges[1]?.offset !== this.wanted(0)?.ranges[1]?.offset) return;
    const isLong = bytes && path === this.main.path && !file.cursor.offset && bytes.size > PREVIEW_ABOVE_BYTES;
    if (!bytes && file.cursor.offset) this.restart();
    else if (!bytes) this.finish(path);
    else if (this.end?.isRead === false) this.takeEnd(this.end, bytes);
    else if (isLong && this.options.previews && !this.end) this.startEnd(bytes.size - PREVIEW_BYTES);
    else {
      const progress = file.cursor.take(bytes, (record, line) => this.conversation.add(record, line, file.source));
      if (progress === 'replaced') this.restart();
      else if (progress === 'done') this.finish(path);
    }
  }

  private finish(path: string): void {
    this.unread.delete(path);
    if (!this.unread.size) this.end = undefined;
  }

  private startEnd(start: number): void {
    const cursor = new Cursor(this.main.path, Math.max(0, start));
    this.end = { conversation: new Conversation(this.options), cursor, isRead: false };
  }

  /** It reaches back until it holds two responses, since the first may have lost its opening records. */
  private takeEnd(end: NonNullable<Reader['end']>, bytes: FileBytes): void {
    const { conversation, cursor } = end;
    const progress = cursor.take(bytes, (record, line) => record && conversation.add(record, line, this.main.source));
    const length = bytes.size - cursor.start;
    if (progress === 'replaced') this.restart();
    else if (progress === 'more') return;
    else if (conversation.main.requestCount > 1 || !cursor.start || length > MAX_LINE_BYTES) end.isRead = true;
    else this.startEnd(bytes.size - 3 * length);
  }

  private restart(): void {
    const { known } = this;
    this.conversation = new Conversation(this.options);
    this.end = undefined;
    this.files.clear();
    this.unread.clear();
    for (const file of known) this.notice(file);
  }
}
