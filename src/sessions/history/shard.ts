import { crc32 } from 'node:zlib';
import type { CallTable } from '../../core/history/call-table';
import type { Digest } from '../../core/history/digest';
import type { Stamp } from './stamp';

/** Seeds the checksum, so that an index of another byte order reads as damaged. */
const BYTE_ORDER = crc32(new Uint16Array([1]));
const HEAD_BYTES = 8;

/** What is known of the files under one project's folder, by path. */
export type Shard = Map<string, { stamp: Stamp; digest: Digest }>;

/** A digest with the lengths of its two long arrays in place of them. */
type Listed = Omit<Digest, 'calls'> & { calls: Omit<CallTable, 'numbers' | 'ids'> & { numbers: number; ids: number } };
type Contents = [path: string, stamp: Stamp, listed: Listed][];

/** Doubles can only be read in place from a multiple of eight. */
const padded = (length: number): number => Math.ceil(length / 8) * 8;

/** A checksum, the listing's length, the listing in JSON, and then each digest's two arrays. */
export function encode(shard: Shard): Buffer {
  const arrays: Uint8Array[] = [];
  const contents: Contents = [...shard].map(([path, { stamp, digest }]) => {
    const { numbers, ids } = digest.calls;
    arrays.push(new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength), ids);
    return [path, stamp, { ...digest, calls: { ...digest.calls, numbers: numbers.length, ids: ids.length } }];
  });
  const listing = Buffer.from(JSON.stringify(contents));
  const pieces = [listing, ...arrays];
  const bytes = Buffer.alloc(pieces.reduce((sum, piece) => sum + padded(piece.length), HEAD_BYTES));
  let at = HEAD_BYTES;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += padded(piece.length);
  }
  bytes.writeUInt32LE(listing.length, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4), BYTE_ORDER), 0);
  return bytes;
}

/** Damaged bytes hold nothing. `bytes` starts at the start of its memory. */
export function decode(bytes: Buffer): Shard {
  const shard: Shard = new Map();
  if (bytes.readUInt32LE(0) !== crc32(bytes.subarray(4), BYTE_ORDER)) return shard;
  const listingLength = bytes.readUInt32LE(4);
  const contents: Contents = JSON.parse(bytes.toString('utf8', HEAD_BYTES, HEAD_BYTES + listingLength));
  let at = HEAD_BYTES + padded(listingLength);
  for (const [path, stamp, listed] of contents) {
    const numbers = new Float64Array(bytes.buffer, at, listed.calls.numbers);
    const ids = new Uint8Array(bytes.buffer, at + numbers.byteLength, listed.calls.ids);
    at += numbers.byteLength + padded(ids.length);
    const { names, iterations } = listed.calls;
    shard.set(path, { stamp, digest: { ...listed, calls: { numbers, ids, names, iterations } } });
  }
  return shard;
}
