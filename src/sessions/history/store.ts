import { basename, dirname } from 'node:path';
import { cachePath, shortNameOf, sweepCache, writeCache } from '../cache';
import { attempt, readBytes, withFile } from '../disk';
import { decode, encode, type Shard } from './shard';

const nameOf = (project: string): string => `${shortNameOf(dirname(project))}-${shortNameOf(basename(project))}.index`;

/** The index on disk, one file a project. */
export class IndexStore {
  constructor(private readonly folder: string) {}

  read(project: string): Shard {
    const read = () =>
      withFile(cachePath(nameOf(project), this.folder), (descriptor, { size }) =>
        decode(readBytes(descriptor, 0, size, Buffer.allocUnsafeSlow(size))),
      );
    return attempt(read) ?? new Map();
  }

  write(project: string, shard: Shard): void {
    writeCache(cachePath(nameOf(project), this.folder), encode(shard));
  }

  /** Removes what it knew of projects that have left `parent`. */
  sweep(parent: string, projects: string[]): void {
    const kept = new Set(projects.map(nameOf));
    sweepCache(this.folder, (name) => name.startsWith(`${shortNameOf(parent)}-`) && !kept.has(name));
  }
}
