import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { attempt } from '../core/attempt';
import type { FileBytes, Wanted } from '../core/transcript/cursor';
import { asObject, type JsonObject } from '../core/transcript/json';

const MAX_JSON_BYTES = 2 ** 22;

/** Opens a regular file for the length of `use`. A pipe or device would block or never end. */
export function withFile<T>(path: string, use: (descriptor: number, stats: Stats) => T): T {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error(`${path} is not a file`);
    return use(descriptor, stats);
  } finally {
    closeSync(descriptor);
  }
}

export function readBytes(
  descriptor: number,
  offset: number,
  length: number,
  into = Buffer.allocUnsafe(length),
): Buffer {
  return into.subarray(0, readSync(descriptor, into, 0, length, offset));
}

const buffers: Buffer<ArrayBuffer>[] = [];

/** The reader's access to the disk. The next call overwrites the parts. */
export const readWanted = ({ path, ranges }: Wanted): FileBytes =>
  withFile(path, (descriptor, { size, mtimeMs, ino }) => {
    const parts = ranges.map(({ offset, length }, index) => {
      if ((buffers[index]?.length ?? 0) < length) buffers[index] = Buffer.allocUnsafeSlow(2 * length);
      return readBytes(descriptor, offset, length, buffers[index]);
    });
    return { size, modifiedAt: mtimeMs, inode: ino, parts };
  });

/** A folder that is missing or unreadable has nothing in it. */
export const namesIn = (folder: string, recursive = false): string[] =>
  attempt(() => readdirSync(folder, { recursive, encoding: 'utf8' }).sort()) ?? [];

/** Nothing for what is no file. */
export function modifiedAt(path: string): number | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats.mtimeMs : undefined;
}

/** A small file that another program writes. One that is missing, half written or oversized reads as empty. */
export function readJsonFile(path: string, parse: (text: string) => unknown = JSON.parse): JsonObject {
  const read = () =>
    withFile(path, (descriptor, { size }) => readBytes(descriptor, 0, size > MAX_JSON_BYTES ? 0 : size));
  return asObject(attempt(() => parse(new TextDecoder().decode(read()))));
}

/** Readers see the old file or the new one. Missing folders are made. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  // The library's own write takes a short one, as on a full disk, for a whole one.
  const tmpCreated = (draft: string) => writeFileSync(draft, content);
  writeAtomically(path, undefined, { mode, tmpCreated, fsync: false, timeout: 100 });
}
