import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { GUARD_FILES } from '../../core/guard/files';
import type { Translate } from '../../core/text';
import { asObject, asText } from '../../core/transcript/json';
import { isOlder } from '../../core/version';
import { namesIn } from '../files';
import { readJsonFile } from '../json-file';
import { guardFolder } from './folder';

const MANIFEST = join('.claude-plugin', 'plugin.json');
/** Added to the marker's name while the guard is being removed. */
export const LEAVING = '.leaving';
const REMNANT = /^data(\/conversations(\/[\w-]+\.(tmp|facts\.json))?)?$/;

/** `foreign` is a folder, file or link of that name that we did not put there. */
export type Presence = 'absent' | 'foreign' | 'installed';

export interface Installation {
  presence: Presence;
  folder: string;
  /** Absent when the manifest is damaged. */
  version?: string;
}

const versionIn = (folder: string): string | undefined =>
  /^\d+\.\d+\.\d+/.exec(asText(readJsonFile(join(folder, MANIFEST)).version) ?? '')?.[0];

/** What a client leaves when it ends in the middle of a write to a guard that has just been removed. */
const isRemnant = (folder: string): boolean => {
  if (namesIn(folder).length !== 1) return false;
  const names = namesIn(folder, true).map((name) => name.replaceAll(sep, '/'));
  return names.includes(GUARD_FILES.conversations) && names.every((name) => REMNANT.test(name));
};

/** Any one sign is enough, so that a damaged guard can still be repaired or removed. */
const isOurs = (folder: string): boolean =>
  ['', LEAVING].some((suffix) => existsSync(join(folder, GUARD_FILES.marker + suffix))) ||
  asObject(readJsonFile(join(folder, MANIFEST)).metadata).installedBy === 'context-gauge' ||
  isRemnant(folder);

export function inspectGuard(configFolder: string): Installation {
  const folder = guardFolder(configFolder);
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return { presence: 'absent', folder };
  return stats.isDirectory() && isOurs(folder)
    ? { presence: 'installed', folder, version: versionIn(folder) }
    : { presence: 'foreign', folder };
}

export const describeForeign = ({ folder }: Installation, t: Translate): string =>
  t('{0} was not made by Context Gauge, so it is left as it is. Move it away to install the guard.', folder);

/** The packaged files that the installed guard lacks or has otherwise. The manifest, with the version, comes last. */
export function outdatedFiles(source: string, { folder, version }: Installation): string[] {
  const packaged = versionIn(source);
  if (!packaged) throw new Error(`The guard's files are missing from ${source}`);
  if (version && isOlder(packaged, version)) return [];
  const differs = (name: string) => {
    const installed = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return !installed?.isFile() || !readFileSync(join(folder, name)).equals(readFileSync(join(source, name)));
  };
  return namesIn(source, true)
    .filter((name) => statSync(join(source, name)).isFile() && differs(name))
    .sort((a, b) => Number(a === MANIFEST) - Number(b === MANIFEST));
}
