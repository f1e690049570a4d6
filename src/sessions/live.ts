import { dirname, sep } from 'node:path';
import type { Conversation } from '../core/conversation/conversation';
import type { ConversationFile, Reader } from '../core/conversation/reader';
import type { ThreadOptions } from '../core/conversation/thread';
import { agentIdOf, fileOf, subagentFolderOf } from './files';
import { noticeAll, readChunk, readerOf } from './reader';
import { FolderWatch } from './watch';

/** Workflows nest subagents a few folders below `<session>/subagents`. */
const WATCH_DEPTH = 5;

export type LiveUpdate =
  /** While not `complete`, the conversation is only the end of the file. */
  | { conversation: Conversation; complete: boolean; problem?: undefined }
  /** `problem` is an error code such as `ENOENT`. The file is read again when it changes. */
  | { conversation?: undefined; problem: string };

export interface LiveListener {
  onUpdate(update: LiveUpdate): void;
  onError?(error: unknown): void;
}

/** Keeps a conversation up to date with its files. Reading is synchronous, so this belongs in a worker. */
export class LiveConversation {
  private reader: Reader | undefined;
  private disposed = false;
  private scheduled: NodeJS.Immediate | undefined;
  private watch: FolderWatch | undefined;

  constructor(
    readonly path: string,
    private readonly options: ThreadOptions,
    private readonly listener: LiveListener,
  ) {
    this.schedule();
  }

  get files(): ConversationFile[] {
    return this.reader?.known ?? [];
  }

  dispose(): void {
    this.disposed = true;
    clearImmediate(this.scheduled);
    this.watch?.dispose();
  }

  private startWatching(): FolderWatch {
    const folder = dirname(this.path);
    const subagents = subagentFolderOf(this.path);
    return new FolderWatch(folder, {
      depth: WATCH_DEPTH,
      accepts: (path) =>
        path === this.path ||
        path === dirname(subagents) ||
        (path + sep).startsWith(subagents + sep) ||
        (dirname(path) === folder && agentIdOf(path) !== undefined),
      onChange: (path) => this.changed(path),
      onResync: () => this.resync(),
      onError: this.listener.onError,
    });
  }

  private changed(path: string): void {
    const file = this.files.find((known) => known.path === path) ?? fileOf(this.path, path);
    if (!file) return;
    this.reader?.notice(file);
    this.schedule();
  }

  private resync(): void {
    if (this.reader) noticeAll(this.reader);
    this.schedule();
  }

  private schedule(): void {
    this.scheduled ??= setImmediate(() => {
      this.scheduled = undefined;
      const update = this.advance();
      if (!update) return;
      this.listener.onUpdate(update);
      // Started only now, so that the first figure does not wait for it.
      if (!this.disposed) this.watch ??= this.startWatching();
    });
  }

  private advance(): LiveUpdate | undefined {
    try {
      this.reader ??= readerOf(this.path, { ...this.options, previews: true });
      const { reader } = this;
      const hadPreview = reader.preview;
      readChunk(reader);
      const { conversation, preview } = reader;
      if (!reader.wanted(0)) return { conversation, complete: true };
      this.schedule();
      return preview && !hadPreview ? { conversation: preview, complete: false } : undefined;
    } catch (error) {
      this.reader = undefined;
      const { code } = error as NodeJS.ErrnoException;
      if (!code) this.listener.onError?.(error);
      return { problem: code ?? 'unreadable' };
    }
  }
}
