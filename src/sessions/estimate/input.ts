import {
  type Content,
  contentOf,
  HEAD_BYTES,
  isBinary,
  MAX_INPUT_BYTES,
  type Problem,
  textContent,
} from '../../core/files/content';
import type { Route } from '../../core/files/count';
import { readBytes, withFile } from '../disk';

/** A file or folder, or with `data`, something already in memory that `path` only names. */
export interface Input {
  path: string;
  data?: string | Uint8Array;
}

export interface Loaded {
  content: Content;
  route: Route;
  bytes: number;
}

export function problemOf(error: unknown): Problem {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (['ENOENT', 'ENOTDIR'].includes(code)) return 'missing';
  return ['EACCES', 'EPERM'].includes(code) ? 'forbidden' : 'unreadable';
}

function readFile(path: string): Uint8Array | Problem {
  try {
    return withFile(path, (descriptor, { size }) => {
      if (size > MAX_INPUT_BYTES) return 'tooLarge';
      const isWorthPeeking = size > 16 * HEAD_BYTES;
      if (isWorthPeeking && isBinary(readBytes(descriptor, 0, HEAD_BYTES))) return 'binary';
      return readBytes(descriptor, 0, size);
    });
  } catch (error) {
    return problemOf(error);
  }
}

export function load({ path, data }: Input): Loaded | Problem {
  if (typeof data === 'string') {
    const bytes = Buffer.byteLength(data);
    return bytes > MAX_INPUT_BYTES ? 'tooLarge' : { content: textContent(data), route: 'paste', bytes };
  }
  const bytes = data ?? readFile(path);
  if (typeof bytes === 'string') return bytes;
  const content = bytes.length > MAX_INPUT_BYTES ? 'tooLarge' : contentOf(bytes, path);
  return typeof content === 'string' ? content : { content, route: data ? 'output' : 'file', bytes: bytes.length };
}

/** Stops just past the limit, so an endless stream is refused like a large file. */
export async function readStream(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  // Pages that are never written to take no memory.
  const bytes = Buffer.allocUnsafe(MAX_INPUT_BYTES + 1);
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.copy(bytes, length);
    if (length === bytes.length) break;
  }
  return bytes.subarray(0, length);
}
