import type { Stats } from 'node:fs';
import { crc32 } from 'node:zlib';
import { NEWLINE } from '../../core/transcript/lines';
import { readBytes, withFile } from '../disk';

/** A smaller file is scanned again whole, which takes about a millisecond. */
const WORTH_RESUMING = 2 ** 20;
const EDGE_BYTES = 2 ** 12;

/** A file as it was when scanned. */
export interface Stamp {
  size: number;
  inode: number;
  modified: number;
  changed: number;
  /** A checksum of its first and last bytes, when a later scan may carry on from its end. */
  edges?: number;
}

/** Nothing for a file that ends in the middle of a line, which the next append may complete or spoil. */
function edgesOf(path: string, size: number): number | undefined {
  if (size < WORTH_RESUMING) return undefined;
  return withFile(path, (descriptor) => {
    const last = readBytes(descriptor, size - EDGE_BYTES, EDGE_BYTES);
    return last[EDGE_BYTES - 1] === NEWLINE ? crc32(last, crc32(readBytes(descriptor, 0, EDGE_BYTES))) : undefined;
  });
}

export const stampOf = (path: string, { size, ino, mtimeMs, ctimeMs }: Stats): Stamp => ({
  size,
  inode: ino,
  modified: mtimeMs,
  changed: ctimeMs,
  edges: edgesOf(path, size),
});

export const isUnchanged = (stamp: Stamp, { size, ino, mtimeMs, ctimeMs }: Stats): boolean =>
  stamp.size === size && stamp.inode === ino && stamp.modified === mtimeMs && stamp.changed === ctimeMs;

export const hasOnlyGrown = (path: string, { size, inode, edges }: Stamp, now: Stats): boolean =>
  edges !== undefined && inode === now.ino && size < now.size && edges === edgesOf(path, size);
