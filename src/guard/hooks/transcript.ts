import type { Conversation } from '../../core/conversation/conversation';
import { type ConversationFile, Reader } from '../../core/conversation/reader';
import type { ModelTable } from '../../core/pricing/models';
import type { Host } from './host';

/** Small, because a prompt that arrives meanwhile waits for the chunk that is being parsed. */
const CHUNK_BYTES = 128 * 1024;

/** Gives the reader a transcript through the client's file calls. */
export class Transcript {
  private readonly reader: Reader;
  private reading: Promise<void> | undefined;
  private stamp = '';

  constructor(
    readonly file: ConversationFile,
    readonly models: ModelTable,
  ) {
    this.reader = new Reader(file, { models, previews: true });
  }

  /** The conversation now. While not `complete`, only its context and cache can be trusted. */
  async read(host: Host): Promise<{ conversation: Conversation; complete: boolean }> {
    const { reader } = this;
    const stamp = JSON.stringify(await this.stat(host));
    if (stamp !== this.stamp) reader.notice(this.file);
    this.stamp = stamp;
    while (reader.wanted(0) && !reader.preview) await this.readChunk(host);
    return { conversation: reader.preview ?? reader.conversation, complete: !reader.preview };
  }

  /** Works off what `read` has left. */
  async readAll(host: Host): Promise<void> {
    while (this.reader.wanted(0)) await this.readChunk(host);
  }

  /** A client writes its transcript only at the first prompt. */
  private stat(host: Host) {
    return host.stat(this.file.path).catch(() => undefined);
  }

  private readChunk(host: Host): Promise<void> {
    const read = async () => {
      const wanted = this.reader.wanted(CHUNK_BYTES);
      if (!wanted) return;
      const stats = await this.stat(host);
      const parts = stats && (await Promise.all(wanted.ranges.map((range) => host.readBytes(wanted.path, range))));
      this.reader.take(wanted, parts && { size: stats.size, modifiedAt: stats.mtimeMs, parts });
    };
    this.reading ??= read().finally(() => {
      this.reading = undefined;
    });
    return this.reading;
  }
}
