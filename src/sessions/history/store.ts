import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';
import { version } from '../../../package.json';
import { namesIn } from '../files';
import { readBytes, withFile } from '../tail';
import type { Packed } from './packing';
import type { Stamp } from './stamp';

/** Seeds the checksum, so that an index from another release or byte order reads as damaged. */
const FORMAT = crc32(new Uint16Array([1]), crc32(version));
const HEAD_BYTES = 8;
const ABANDONED_AFTER = 600_000;

export interface Stored extends Packed {
  stamp: Stamp;
}

/** What is known of the files under one project's folder, by path. */
export type Shard = Map<string, Stored>;

type Contents = [path: string, stamp: Stamp, words: number, numbers: number][];

export function defaultIndexFolder(): string {
  const { XDG_CACHE_HOME } = process.env;
  return XDG_CACHE_HOME ? join(XDG_CACHE_HOME, 'context-gauge') : envPaths('context-gauge', { suffix: '' }).cache;
}

const hex = (text: string): string => crc32(text).toString(16);
const nameOf = (project: string): string => `${hex(dirname(project))}-${hex(basename(project))}.index`;

/** An index is only a shortcut: when it cannot be read or written, the transcripts give the same answer. */
function attempt(action: () => void): void {
  try {
    action();
  } catch {}
}

/**
 * The index on disk, one file a project: a checksum, the length of the contents, the contents, and the digests.
 * A file is replaced whole by a rename, so processes need no lock, and the loser of a race only scans again.
 */
export class IndexStore {
  constructor(private readonly folder: string) {}

  read(project: string): Shard {
    const shard: Shard = new Map();
    attempt(() => {
      const bytes = withFile(join(this.folder, nameOf(project)), (descriptor, size) => readBytes(descriptor, 0, size));
      if (bytes.readUInt32LE(0) !== crc32(bytes.subarray(4), FORMAT)) return;
      let at = HEAD_BYTES;
      const take = (length: number) => {
        at += length;
        return bytes.subarray(at - length, at);
      };
      const contents: Contents = JSON.parse(take(bytes.readUInt32LE(4)).toString());
      for (const [path, stamp, words, numbers] of contents)
        shard.set(path, { stamp, words: take(words), numbers: take(numbers) });
    });
    return shard;
  }

  write(project: string, shard: Shard): void {
    const contents: Contents = [...shard].map(([path, { stamp, words, numbers }]) => [
      path,
      stamp,
      words.length,
      numbers.length,
    ]);
    const listed = Buffer.from(JSON.stringify(contents));
    const digests = [...shard.values()].flatMap(({ words, numbers }) => [words, numbers]);
    const bytes = Buffer.concat([Buffer.alloc(HEAD_BYTES), listed, ...digests]);
    bytes.writeUInt32LE(listed.length, 4);
    bytes.writeUInt32LE(crc32(bytes.subarray(4), FORMAT), 0);

    const path = join(this.folder, nameOf(project));
    const draft = `${path}.${Math.random().toString(36).slice(2)}.draft`;
    attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, bytes, { mode: 0o600, flag: 'wx' });
        renameSync(draft, path);
      } finally {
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
