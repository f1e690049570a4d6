import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Told } from '../../core/advice/quiet';
import { namesIn } from '../files';

/** The client deletes a transcript after as long. */
const KEPT_MS = 30 * 86_400_000;

interface Line {
  id: string;
  /** The number of entries that its writer had seen. */
  after: number;
  told: Told[];
}

/**
 * What each conversation's user has been told, shared by all windows. Each adds a line to the same file, and a line
 * counts only if its writer had seen all before it. So of two windows that decide at once, one wins, with no lock.
 */
export class ToldLog {
  constructor(private readonly folder: string) {}

  read(sessionId: string): Told[] {
    return this.acceptedLines(sessionId).flatMap(({ told }) => told);
  }

  /** Adds to the `seen` entries that `read` gave. False when another window has added some since. */
  claim(sessionId: string, seen: Told[], told: Told[]): boolean {
    const line: Line = { id: randomUUID(), after: seen.length, told };
    mkdirSync(this.folder, { recursive: true });
    // The newline goes first, so that a line cut short by a crash spoils only itself.
    appendFileSync(this.pathOf(sessionId), `\n${JSON.stringify(line)}`);
    return this.acceptedLines(sessionId).some(({ id }) => id === line.id);
  }

  removeOld(now: number): void {
    for (const path of namesIn(this.folder).map((name) => join(this.folder, name))) {
      const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now;
      if (now - changedAt > KEPT_MS) rmSync(path, { force: true });
    }
  }

  private pathOf(sessionId: string): string {
    return join(this.folder, `${encodeURIComponent(sessionId).slice(0, 200)}.jsonl`);
  }

  private acceptedLines(sessionId: string): Line[] {
    const path = this.pathOf(sessionId);
    if (!statSync(path, { throwIfNoEntry: false })) return [];
    let count = 0;
    return readFileSync(path, 'utf8')
      .split('\n')
      .flatMap((text) => {
        const line = parse(text);
        if (line?.after !== count || !Array.isArray(line.told)) return [];
        count += line.told.length;
        return [line];
      });
  }
}

function parse(text: string): Line | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
