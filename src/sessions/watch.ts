import { basename, normalize } from 'node:path';
import type { FSWatcher } from 'chokidar';

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;

export interface WatchOptions {
  depth: number;
  /** Whether a path below the folder matters. A folder must be accepted for anything in it to be seen. */
  accepts(path: string): boolean;
  onChange(path: string): void;
  /** Changes may have been missed: the watcher has just started, or started again. */
  onResync(): void;
  onError?(error: unknown): void;
}

/** Watches a folder that may not exist yet, may vanish and return, and whose watcher may fail. */
export class FolderWatch {
  private watcher: FSWatcher | undefined;
  private retry: NodeJS.Timeout | undefined;
  private disposed = false;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private readonly folder: string,
    private readonly options: WatchOptions,
  ) {
    void this.start();
  }

  dispose(): void {
    this.disposed = true;
    this.stop();
  }

  private stop(): void {
    clearTimeout(this.retry);
    void this.watcher?.close();
    this.watcher = undefined;
  }

  private async start(): Promise<void> {
    // Loaded only now, so that the first figure does not wait for it.
    const { watch } = await import('chokidar');
    if (this.disposed) return;
    const { folder, options } = this;
    const ignored = (path: string) => !folder.startsWith(normalize(path)) && !options.accepts(normalize(path));
    this.watcher = watch(folder, {
      depth: options.depth,
      ignored,
      ignoreInitial: true,
      atomic: false,
      ignorePermissionErrors: true,
    })
      .on('ready', () => options.onResync())
      .on('all', (event, path) => {
        this.retryMs = FIRST_RETRY_MS;
        if (event === 'unlinkDir' && path === folder) this.restartAfter(0);
        options.onChange(path);
      })
      .on('raw', (event, name, details) => {
        // A watched folder reports its own removal so. If it is back at once, chokidar can keep the dead handle.
        const { watchedPath = '' } = details as { watchedPath?: string };
        if (event === 'rename' && name === basename(watchedPath)) this.restartAfter(0);
      })
      .on('error', (error) => {
        options.onError?.(error);
        this.restartAfter(this.retryMs);
        this.retryMs = Math.min(LAST_RETRY_MS, this.retryMs * 2);
      });
  }

  private restartAfter(milliseconds: number): void {
    this.stop();
    this.retry = setTimeout(() => {
      // A watcher that keeps failing never becomes ready, so each try also reads what it has missed.
      this.options.onResync();
      void this.start();
    }, milliseconds);
  }
}
