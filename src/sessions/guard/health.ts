import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../../core/attempt';
import { GUARD_FILES, isNewerFormat } from '../../core/guard/files';
import { settingsSchema } from '../../core/guard/settings';
import { asTexts } from '../../core/transcript/json';
import { isOlder } from '../../core/version';
import { namesIn, readJsonFile } from '../disk';
import type { RunningClient } from '../running';
import { GIT_IGNORE, guardFolder } from './folder';
import { type Installation, MANIFEST, versionIn } from './inspect';

const HOOKS = 'hooks';
const HOOK_LIST = join(HOOKS, 'hooks.json');

/** The files that the client runs, as the guard's own list names them. */
const modulesIn = (folder: string): string[] =>
  asTexts(readJsonFile(join(folder, HOOK_LIST)).modules).map((name) => join(HOOKS, name));

/** Nothing for a file behind a link within the guard's folder: the client loads no code from one, and git no rules. */
const contentOf = (folder: string, name: string): Buffer | undefined =>
  attempt(() => {
    const path = join(realpathSync(folder), name);
    return realpathSync(path) === path && statSync(path).isFile() ? readFileSync(path) : undefined;
  });

/** Whether the guard is of a later version than the one packaged in `source`. */
export function isNewer(source: string, { version }: Installation): boolean {
  const packaged = versionIn(source);
  return version !== undefined && packaged !== undefined && isOlder(packaged, version);
}

/** The files that the guard lacks or has otherwise, with what they should hold. The manifest, with the version, is last. */
export function outdatedFiles(source: string, installation: Installation): Map<string, Buffer> {
  if (!versionIn(source)) throw new Error(`The guard's files are missing from ${source}`);
  const { folder } = installation;
  const packaged = namesIn(source, true)
    .filter((name) => statSync(join(source, name)).isFile())
    .sort((a, b) => Number(a === MANIFEST) - Number(b === MANIFEST))
    .map((name) => [name, readFileSync(join(source, name))] as const);
  const files = [[GIT_IGNORE.name, Buffer.from(GIT_IGNORE.content)] as const, ...packaged];
  // A newer guard keeps its own files, and gets back only those that every version has alike.
  const isDue = isNewer(source, installation)
    ? (name: string) => [GIT_IGNORE.name, GUARD_FILES.marker].includes(name) && !contentOf(folder, name)?.length
    : (name: string, content: Buffer) => !contentOf(folder, name)?.equals(content);
  return new Map(files.filter(([name, content]) => isDue(name, content)));
}

/** Only a guard of the packaged version can be compared with it. Any other must at least have all its parts. */
export function isDamaged(source: string, installation: Installation): boolean {
  const { folder, version } = installation;
  const settings = readJsonFile(join(folder, GUARD_FILES.settings));
  const hasSettings = v.is(settingsSchema, settings) || (isNewerFormat(settings) && isNewer(source, installation));
  if (!version || !hasSettings) return true;
  if (version === versionIn(source)) return outdatedFiles(source, installation).size > 0;
  const modules = modulesIn(folder);
  const parts = [GIT_IGNORE.name, GUARD_FILES.marker, HOOK_LIST, ...modules];
  return !modules.length || parts.some((name) => !contentOf(folder, name)?.length);
}

/** A client loads plugins as it starts, so one that is older than the guard's code has not loaded it. */
export function startedBeforeGuard(configFolder: string, { startedAt }: RunningClient): boolean {
  const folder = guardFolder(configFolder);
  const changedAt = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // The first is the folder itself, or the link that stands for it.
  const names = ['.', MANIFEST, HOOK_LIST, ...modulesIn(folder)];
  return startedAt > 0 && names.some((name) => changedAt(name) > startedAt);
}
