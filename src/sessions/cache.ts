import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';
import { attempt } from '../core/attempt';
import { modifiedAt, namesIn, readBytes, replaceFile, withFile } from './disk';

/** What another build left is kept this long, for someone who uses two. */
const OTHER_BUILDS_MS = 30 * 86_400_000;
const ABANDONED_MS = 600_000;
const LONGEST_PATH = 2 ** 13;

export const shortNameOf = (text: string): string => crc32(text).toString(16);

/** The build sets this to a hash of the source. It starts each file's name, so that no build reads or overwrites another's. */
const FORMAT = process.env.SOURCE_HASH ?? 'source';

function cacheFolder(): string {
  const { XDG_CACHE_HOME } = process.env;
  return XDG_CACHE_HOME ? join(XDG_CACHE_HOME, 'context-gauge') : envPaths('context-gauge', { suffix: '' }).cache;
}

export const cachePath = (name: string, folder = cacheFolder()): string => join(folder, `${FORMAT}.${name}`);

/** A cache is only a shortcut, so one that cannot be written is no failure. The loser of a race only reads again. */
export const writeCache = (path: string, content: string | Uint8Array): void =>
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, content, 0o600);
  });

/** The path that a file of a `Store` was made from. */
const originIn = (bytes: Buffer): string => bytes.toString('utf8', 0, bytes.indexOf(0));

/** Values worked out from transcripts. Each file is its origin's path, a NUL, the value, and the checksum of all that. */
export class Store<Value> {
  constructor(
    private readonly suffix: `${string}.${'state' | 'index'}`,
    private readonly folder = cacheFolder(),
  ) {}

  /** Nothing for a file that is missing or damaged. */
  read(origin: string): Value | undefined {
    return attempt(() => {
      const bytes = readFileSync(this.pathFor(origin));
      const body = bytes.subarray(0, -4);
      const isSound = bytes.readUInt32LE(body.length) === crc32(body) && originIn(body) === origin;
      return isSound ? deserialize(body.subarray(body.indexOf(0) + 1)) : undefined;
    });
  }

  write(origin: string, value: Value): void {
    const bytes = Buffer.concat([Buffer.from(`${origin}\0`), serialize(value), Buffer.alloc(4)]);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
    writeCache(this.pathFor(origin), bytes);
  }

  /** Removes any store's values whose origin has gone, and what other builds and killed writers have left. */
  sweep(): void {
    const originOf = (path: string) => originIn(withFile(path, (descriptor) => readBytes(descriptor, 0, LONGEST_PATH)));
    for (const name of namesIn(this.folder)) {
      const path = join(this.folder, name);
      const keptMs = name.includes('.tmp-') ? ABANDONED_MS : name.startsWith(FORMAT) ? Infinity : OTHER_BUILDS_MS;
      const isOld = keptMs < Infinity && Date.now() - (modifiedAt(path) ?? Infinity) > keptMs;
      const isOrphan = /\.(state|index)$/.test(name) && !attempt(() => existsSync(originOf(path)));
      if (isOld || isOrphan) attempt(() => rmSync(path));
    }
  }

  private pathFor(origin: string): string {
    return cachePath(`${shortNameOf(origin)}-${this.suffix}`, this.folder);
  }
}
