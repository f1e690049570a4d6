import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { GUARD_FILES } from '../../core/guard/files';
import { asObject, asText } from '../../core/transcript/json';
import { namesIn, readJsonFile } from '../disk';
import { guardFolder } from './folder';

export const MANIFEST = join('.claude-plugin', 'plugin.json');
/** Stands in the marker's place while the guard is being removed. */
export const LEAVING_MARKER = `${GUARD_FILES.marker}.leaving`;
const REMNANT = /^data(\/conversations(\/[\w-]+\.(tmp|facts\.json))?)?$/;

export interface Installation {
  /** `foreign` is a folder or file of that name that we did not put there, or a link to anything but a guard. */
  presence: 'absent' | 'foreign' | 'installed';
  folder: string;
  /** Absent when the manifest is damaged. */
  version?: string;
  /** Where the folder leads when it is a link, as dotfile managers make. Claude Code follows it. */
  linkedTo?: string;
}

export const versionIn = (folder: string): string | undefined =>
  /^\d+\.\d+\.\d+/.exec(asText(readJsonFile(join(folder, MANIFEST)).version) ?? '')?.[0];

/** What a client leaves when it ends in the middle of a write to a guard that has just been removed. */
const isRemnant = (folder: string): boolean => {
  if (namesIn(folder).length !== 1) return false;
  const names = namesIn(folder, true).map((name) => name.replaceAll(sep, '/'));
  return names.includes(GUARD_FILES.conversations) && names.every((name) => REMNANT.test(name));
};

/** Any one sign is enough, so that a damaged guard can still be repaired or removed. */
const isOurs = (folder: string): boolean =>
  [GUARD_FILES.marker, LEAVING_MARKER].some((name) => existsSync(join(folder, name))) ||
  asObject(readJsonFile(join(folder, MANIFEST)).metadata).installedBy === 'context-gauge' ||
  isRemnant(folder);

/** A removal has begun, or was cut short. Only the user's own command brings such a guard back. */
export const isLeaving = (folder: string): boolean => existsSync(join(folder, LEAVING_MARKER)) || isRemnant(folder);

export function inspectGuard(configFolder: string): Installation {
  const folder = guardFolder(configFolder);
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return { presence: 'absent', folder };
  const link = stats.isSymbolicLink() && { linkedTo: resolve(realpathSync(dirname(folder)), readlinkSync(folder)) };
  return isOurs(folder)
    ? { presence: 'installed', folder, version: versionIn(folder), ...link }
    : { presence: 'foreign', folder, ...link };
}
