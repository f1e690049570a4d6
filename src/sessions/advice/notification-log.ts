import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { NotificationEntry } from '../../core/advice/quiet';
import { attempt } from '../../core/attempt';
import { namesIn } from '../disk';

/** The client deletes a transcript after as long. */
const KEPT_MS = 30 * 86_400_000;

interface Line {
  id: string;
  /** The number of entries that its writer had seen. */
  after: number;
  /** The entries, by the name that they have on disk. */
  told: NotificationEntry[];
}

/**
 * The notifications of each conversation, shared by all windows. Each adds a line to the same file, and a line
 * counts only if its writer had seen all before it. So of two windows that decide at once, one wins, with no lock.
 */
export class NotificationLog {
  constructor(
    private readonly folder: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  read(sessionId: string): NotificationEntry[] {
    return this.acceptedLines(sessionId).flatMap(({ told }) => told);
  }

  /** Adds to the `seen` entries, and gives all of them as they are now. It is lost to a window that was first. */
  claim(
    sessionId: string,
    seen: NotificationEntry[],
    added: NotificationEntry[],
  ): { won: boolean; notified: NotificationEntry[] } {
    const line: Line = { id: randomUUID(), after: seen.length, told: added };
    try {
      mkdirSync(this.folder, { recursive: true });
      // The newline goes first, so that a line cut short by a crash spoils only itself.
      appendFileSync(this.pathOf(sessionId), `\n${JSON.stringify(line)}`);
      this.removeOld();
    } catch (error) {
      this.onError(error);
    }
    const lines = this.acceptedLines(sessionId);
    const notified = lines.flatMap((accepted) => accepted.told);
    // A log that cannot be kept must not silence the warnings.
    if (notified.length <= seen.length) return { won: true, notified: [...seen, ...added] };
    return { won: lines.some(({ id }) => id === line.id), notified };
  }

  private removeOld(): void {
    for (const path of namesIn(this.folder).map((name) => join(this.folder, name))) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(path, { force: true });
    }
  }

  private pathOf(sessionId: string): string {
    return join(this.folder, `${encodeURIComponent(sessionId).slice(0, 200)}.jsonl`);
  }

  private acceptedLines(sessionId: string): Line[] {
    const text = attempt(() => readFileSync(this.pathOf(sessionId), 'utf8')) ?? '';
    let count = 0;
    return text.split('\n').flatMap((json) => {
      const line = attempt((): Line => JSON.parse(json));
      if (line?.after !== count || !Array.isArray(line.told)) return [];
      count += line.told.length;
      return [line];
    });
  }
}
