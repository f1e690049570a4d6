import { mkdirSync, readSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { namesIn } from '../files';
import { withFile } from '../tail';
import { decode, encode, type Shard } from './shard';

const ABANDONED_AFTER = 600_000;

const hex = (text: string): string => crc32(text).toString(16);
const nameOf = (project: string): string => `${hex(dirname(project))}-${hex(basename(project))}.index`;

/** An index is only a shortcut: when it cannot be read or written, the transcripts give the same answer. */
function attempt(action: () => void): void {
  try {
    action();
  } catch {}
}

/**
 * The index on disk, one file a project.
 * A file is replaced whole by a rename, so processes need no lock, and the loser of a race only scans again.
 */
export class IndexStore {
  constructor(private readonly folder: string) {}

  read(project: string): Shard {
    let shard: Shard = new Map();
    attempt(() => {
      shard = withFile(join(this.folder, nameOf(project)), (descriptor, size) => {
        const bytes = Buffer.allocUnsafeSlow(size);
        return decode(bytes.subarray(0, readSync(descriptor, bytes)));
      });
    });
    return shard;
  }

  write(project: string, shard: Shard): void {
    const path = join(this.folder, nameOf(project));
    const draft = `${path}.${Math.random().toString(36).slice(2)}.draft`;
    attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, encode(shard), { mode: 0o600, flag: 'wx' });
        renameSync(draft, path);
      } catch {
        rmSync(draft, { force: true });
      }
    });
  }

  /** Removes what it knew of projects that have left `parent`, and the drafts of processes that were killed. */
  sweep(parent: string, projects: string[]): void {
    const kept = new Set(projects.map(nameOf));
    for (const name of namesIn(this.folder)) {
      const path = join(this.folder, name);
      attempt(() => {
        const isStale = name.endsWith('.draft')
          ? Date.now() - statSync(path).mtimeMs > ABANDONED_AFTER
          : name.startsWith(`${hex(parent)}-`) && !kept.has(name);
        if (isStale) rmSync(path);
      });
    }
  }
}
