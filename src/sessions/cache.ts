import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';
import { attempt, modifiedAt, namesIn, readBytes, replaceFile, withFile } from './disk';

/** What another build left is kept this long, for someone who uses two. */
const OTHER_BUILDS_MS = 30 * 86_400_000;
const ABANDONED_MS = 600_000;
const LONGEST_PATH = 2 ** 13;
export const STATE_SUFFIX = '.state';

export const shortNameOf = (text: string): string => crc32(text).toString(16);

/** The build sets this to a hash of the source. It starts each file's name, so that no build reads or overwrites another's. */
const FORMAT = process.env.SOURCE_HASH ?? 'source';

export function cacheFolder(): string {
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

/** A reader's saved state starts with its transcript's path and a NUL. */
export const transcriptIn = (state: Buffer): string => state.toString('utf8', 0, state.indexOf(0));

/** A state holds its conversation's title, so it goes when the transcript does. */
const isOrphan = (path: string): boolean =>
  path.endsWith(STATE_SUFFIX) &&
  !attempt(() => existsSync(transcriptIn(withFile(path, (descriptor) => readBytes(descriptor, 0, LONGEST_PATH)))));

/** Removes orphans, what other builds and killed writers have left, and what `isStale` names in any format. */
export function sweepCache(folder = cacheFolder(), isStale?: (name: string) => boolean): void {
  for (const name of namesIn(folder)) {
    const path = join(folder, name);
    const keptMs = name.includes('.tmp-') ? ABANDONED_MS : name.startsWith(FORMAT) ? Infinity : OTHER_BUILDS_MS;
    const isOld = keptMs < Infinity && Date.now() - (modifiedAt(path) ?? Infinity) > keptMs;
    if (isOld || isOrphan(path) || isStale?.(name.slice(name.indexOf('.') + 1))) attempt(() => rmSync(path));
  }
}
