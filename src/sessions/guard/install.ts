import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GUARD_FILES, isNewerFormat } from '../../core/guard/files';
import { DEFAULT_SETTINGS, type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { isOlder } from '../../core/guard/versions';
import type { Translate } from '../../core/text';
import { asObject, asText } from '../../core/transcript/json';
import { namesIn } from '../files';
import { readJsonFile } from '../json-file';
import { guardFolder, readGuardFile, writeGuardFile } from './folder';

const MANIFEST = join('.claude-plugin', 'plugin.json');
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
  existsSync(join(folder, GUARD_FILES.marker)) ||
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

/** By content, since a package can be installed read-only. */
function copyFiles(names: string[], from: string, to: string): void {
  for (const name of names) {
    mkdirSync(dirname(join(to, name)), { recursive: true });
    writeFileSync(join(to, name), readFileSync(join(from, name)));
  }
}

/** A folder beside the guard's, on the same disk, one level too deep for the client to load a plugin from it. */
function withStaging(folder: string, use: (staged: string) => void): void {
  const staging = mkdtempSync(join(dirname(folder), '.context-gauge-'));
  try {
    use(join(staging, 'staged'));
  } finally {
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Without `settings`, those in the file stay if they can be read. */
export function saveSettings(configFolder: string, settings?: GuardSettings): void {
  if (isNewerFormat(readJsonFile(join(guardFolder(configFolder), GUARD_FILES.settings)))) return;
  const saved = readGuardFile(configFolder, GUARD_FILES.settings, settingsSchema);
  const wanted = settings ?? saved ?? DEFAULT_SETTINGS;
  if (!isDeepStrictEqual(wanted, saved)) writeGuardFile(guardFolder(configFolder), GUARD_FILES.settings, wanted);
}

/** Brings an installed guard up to the packaged one, file by file, so that running clients keep their data. */
export function updateGuard(configFolder: string, source: string): void {
  const installation = inspectGuard(configFolder);
  const { folder, presence } = installation;
  const names = presence === 'installed' ? outdatedFiles(source, installation) : [];
  if (!names.length) return;
  withStaging(folder, (staged) => {
    copyFiles(names, source, staged);
    for (const name of names) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      renameSync(join(staged, name), join(folder, name));
    }
  });
}

/** Installs, updates or repairs the guard from the packaged folder `source`. A new folder appears whole or not at all. */
export function installGuard(configFolder: string, source: string, settings?: GuardSettings): Installation {
  const { presence, folder } = inspectGuard(configFolder);
  if (presence === 'installed') {
    updateGuard(configFolder, source);
    saveSettings(configFolder, settings);
  } else if (presence === 'absent') {
    const names = outdatedFiles(source, { presence, folder });
    mkdirSync(dirname(folder), { recursive: true });
    withStaging(folder, (staged) => {
      copyFiles(names, source, staged);
      // Some people keep their skills in a public repository, and held prompts must not go there.
      writeFileSync(join(staged, '.gitignore'), '*\n');
      writeGuardFile(staged, GUARD_FILES.settings, settings ?? DEFAULT_SETTINGS);
      try {
        renameSync(staged, folder);
      } catch (error) {
        // Another window may have been first.
        if (inspectGuard(configFolder).presence === 'absent') throw error;
      }
    });
  }
  return inspectGuard(configFolder);
}

/** Returns what was there. The folder goes in one step, so that no client loads half of it. */
export function uninstallGuard(configFolder: string): Installation {
  const installation = inspectGuard(configFolder);
  const { presence, folder } = installation;
  if (presence === 'installed') withStaging(folder, (staged) => renameSync(folder, staged));
  return installation;
}
