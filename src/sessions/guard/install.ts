import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GUARD_FILES } from '../../core/guard/files';
import type { GuardSettings } from '../../core/guard/settings';
import { namesIn } from '../files';
import { makePrivateFolder, replaceFile } from './folder';
import { HOOKS, outdatedFiles } from './health';
import { type Installation, inspectGuard, LEAVING_MARKER } from './inspect';
import { findKept, keepData, takeUpKeptData } from './kept';
import { changeSettings } from './settings-file';
import { readUsers, writeUsers } from './users';

const LAST_WRITE_MS = 500;

/** File by file, so that running clients keep their data. By content, since a package can be installed read-only. */
function writeFiles(folder: string, files: Map<string, Buffer>): void {
  for (const [name, content] of files) {
    const parent = dirname(join(folder, name));
    // The client loads no code through a link within the guard's folder.
    if (parent !== folder && lstatSync(parent, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(parent);
    replaceFile(join(folder, name), content);
  }
}

/** The folder appears whole or not at all. It is made on the same disk, one level too deep for the client to load it. */
function createGuard(configFolder: string, folder: string, files: Map<string, Buffer>): void {
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(join(dirname(folder), '.context-gauge-'));
  try {
    const staged = join(staging, 'staged');
    writeFiles(staged, files);
    writeUsers(staged, []);
    renameSync(staged, folder);
  } catch (error) {
    // Another window may have been first.
    if (inspectGuard(configFolder).presence === 'absent') throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Installs, updates or repairs the guard from the packaged folder `source`. Without `settings`, the saved ones stay. */
export function installGuard(configFolder: string, source: string, settings?: GuardSettings): Installation {
  const installation = inspectGuard(configFolder);
  const { presence, folder } = installation;
  if (presence === 'foreign') return installation;
  const files = outdatedFiles(source, installation);
  if (presence === 'absent') createGuard(configFolder, folder, files);
  else writeFiles(folder, files);
  rmSync(join(folder, LEAVING_MARKER), { force: true });
  makePrivateFolder(join(folder, GUARD_FILES.data));
  takeUpKeptData(configFolder);
  changeSettings(configFolder, (saved) => settings ?? saved);
  return inspectGuard(configFolder);
}

/**
 * Windows cannot rename a folder while one inside it is watched, as ours are, so the guard is deleted where it stands.
 * There a watched folder also lingers until its watcher has noticed, so the retries must not block this thread.
 */
async function deleteGuard(configFolder: string, folder: string): Promise<void> {
  const remove = (name: string) => rm(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  const markLeaving = () => writeFileSync(join(folder, LEAVING_MARKER), '');
  markLeaving();
  // This stops running clients from writing. A write that has begun would make the folder again, so it may finish.
  await remove(GUARD_FILES.marker);
  await sleep(LAST_WRITE_MS);
  keepData(configFolder, folder);
  // The code goes first, so that no client runs half a guard, and the sign that the folder is ours goes last.
  for (const name of [HOOKS, GUARD_FILES.data, ...namesIn(folder)]) if (name !== LEAVING_MARKER) await remove(name);
  await remove('.').catch((error) => {
    markLeaving();
    throw error;
  });
}

/** What was there, and where its data is now. */
export interface Removal extends Installation {
  keptIn?: string;
}

export async function uninstallGuard(configFolder: string): Promise<Removal> {
  const installation = inspectGuard(configFolder);
  const { presence, folder, linkedTo } = installation;
  if (presence !== 'installed') return installation;
  if (linkedTo) {
    // What it leads to is the user's, and another config folder may lead there too.
    unlinkSync(folder);
    keepData(configFolder, linkedTo);
  } else await deleteGuard(configFolder, folder);
  return { ...installation, keptIn: findKept(configFolder) };
}

/** For an editor whose extension is uninstalled. The guard goes with its last user, unless the user linked it there. */
export async function stopUsingGuard(configFolder: string, user: string): Promise<void> {
  const { presence, folder, linkedTo } = inspectGuard(configFolder);
  if (presence !== 'installed') return;
  const users = readUsers(configFolder);
  const others = users.filter((other) => other !== user);
  if (!others.length && !linkedTo) await uninstallGuard(configFolder);
  else if (users.includes(user)) writeUsers(folder, others);
}
