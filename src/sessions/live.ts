import { dirname, sep } from 'node:path';
import type { Conversation } from '../core/conversation/conversation';
import type { ThreadOptions } from '../core/conversation/thread';
import { agentIdOf, fileOf, filesOf, subagentFolderOf } from './files';
import { PEEK_BYTES, peek } from './peek';
import { ConversationReader } from './reader';
import { withFile } from './tail';
import { FolderWatch } from './watch';

/** Workflows nest subagents a few folders below `<session>/subagents`. */
const WATCH_DEPTH = 5;
const PEEK_ABOVE_BYTES = 8 * PEEK_BYTES;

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
  private reader: ConversationReader | undefined;
  private caughtUp = false;
  private peekIsStale = true;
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
    if (path === this.path) this.peekIsStale = true;
    const file = this.reader?.files.get(path) ?? fileOf(this.path, path);
    if (!file) return;
    this.reader?.notice(file);
    this.schedule();
  }

  private resync(): void {
    const { reader } = this;
    for (const file of reader ? [...reader.files.values(), ...filesOf(this.path)] : []) reader?.notice(file);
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
      if (!this.caughtUp && this.peekIsStale) {
        this.peekIsStale = false;
        if (withFile(this.path, (_, size) => size) > PEEK_ABOVE_BYTES) {
          const conversation = peek(this.path, this.options);
          this.schedule();
          return { conversation, complete: false };
        }
      }
      this.reader ??= new ConversationReader(this.path, this.options);
      const { conversation } = this.reader;
      const progress = this.reader.read();
      if (progress === 'replaced') this.forget();
      if (progress !== 'done') {
        this.schedule();
        return undefined;
      }
      this.caughtUp = true;
      return { conversation, complete: true };
    } catch (error) {
      this.forget();
      const { code } = error as NodeJS.ErrnoException;
      if (!code) this.listener.onError?.(error);
      return { problem: code ?? 'unreadable' };
    }
  }

  private forget(): void {
    this.reader = undefined;
    this.caughtUp = false;
    this.peekIsStale = true;
  }
}
