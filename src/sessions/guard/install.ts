import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { GUARD_FILES, isNewerFormat } from '../../core/guard/files';
import { DEFAULT_SETTINGS, type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { readJsonFile } from '../json-file';
import { guardFolder, readGuardFile, writeGuardFile } from './folder';

import { type Installation, inspectGuard, LEAVING, outdatedFiles } from './inspect';

const LAST_WRITE_MS = 500;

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
function saveSettings(configFolder: string, settings?: GuardSettings): void {
  if (isNewerFormat(readJsonFile(join(guardFolder(configFolder), GUARD_FILES.settings)))) return;
  const saved = readGuardFile(configFolder, GUARD_FILES.settings, settingsSchema);
  const wanted = settings ?? saved ?? DEFAULT_SETTINGS;
  if (!isDeepStrictEqual(wanted, saved)) writeGuardFile(guardFolder(configFolder), GUARD_FILES.settings, wanted);
}

/** Brings an installed guard up to the packaged one, file by file, so that running clients keep their data. */
function updateGuard(configFolder: string, source: string): void {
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
export async function uninstallGuard(configFolder: string): Promise<Installation> {
  const installation = inspectGuard(configFolder);
  const { presence, folder } = installation;
  if (presence !== 'installed') return installation;
  // This stops running clients from writing. A write that has begun would make the folder again, so it may finish.
  const marker = join(folder, GUARD_FILES.marker);
  if (existsSync(marker)) renameSync(marker, marker + LEAVING);
  if (existsSync(join(folder, GUARD_FILES.conversations))) await sleep(LAST_WRITE_MS);
  withStaging(folder, (staged) => renameSync(folder, staged));
  return installation;
}
