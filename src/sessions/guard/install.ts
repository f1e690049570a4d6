import { lstatSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GUARD_FILES } from '../../core/guard/files';
import { replaceFile } from '../disk';
import { makePrivateFolder } from './folder';
import { outdatedFiles } from './health';
import { type Installation, inspectGuard, LEAVING_MARKER } from './inspect';
import { findKept, keepData, takeUpKeptData } from './kept';
import { changeSettings } from './settings-file';
import { readUsers, writeUsers } from './users';

const LAST_WRITE_MS = 500;

/** File by file, so that running clients keep their data. By content, since a package can be installed read-only. */
function writeFiles(folder: string, files: Map<string, Buffer>): void {
  for (const [name, content] of files) {
    // The client loads no code through a link within the guard's folder.
    for (const path of [dirname(name), name].filter((part) => part !== '.').map((part) => join(folder, part)))
      if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
    replaceFile(join(folder, name), content);
  }
}

/** On the guard's disk. What is in it is one level too deep for the client to load as a plugin. */
const stagingBeside = (folder: string): string => mkdtempSync(join(dirname(folder), '.context-gauge-'));

/** The folder appears whole or not at all. */
function createGuard(configFolder: string, folder: string, files: Map<string, Buffer>): void {
  mkdirSync(dirname(folder), { recursive: true });
  const staging = stagingBeside(folder);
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

/** Installs, updates or repairs the guard from the packaged folder `source`. Its saved settings stay. */
export function installGuard(configFolder: string, source: string): Installation {
  const installation = inspectGuard(configFolder);
  const { presence, folder } = installation;
  if (presence === 'foreign') return installation;
  const files = outdatedFiles(source, installation);
  if (presence === 'absent') createGuard(configFolder, folder, files);
  else writeFiles(folder, files);
  rmSync(join(folder, LEAVING_MARKER), { force: true });
  makePrivateFolder(join(folder, GUARD_FILES.data));
  takeUpKeptData(configFolder);
  changeSettings(configFolder, (saved) => saved);
  return inspectGuard(configFolder);
}

/** A folder and all those in it, each after the ones that it holds. Links are not followed. */
const foldersInnerFirst = (folder: string): string[] => [
  ...readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => foldersInnerFirst(join(folder, name))),
  folder,
];

/**
 * On Windows a watched folder, as ours are, can be moved, but keeps the one around it from being moved or deleted. So
 * each leaves by itself. Its watcher then lets go, for which it needs this thread.
 */
async function deleteWatched(folder: string): Promise<void> {
  const staging = stagingBeside(folder);
  try {
    for (const [index, path] of foldersInnerFirst(folder).entries()) renameSync(path, join(staging, String(index)));
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Stops running clients from writing. A write that has begun would make the folder again, so it may finish. */
async function stopWriters(folder: string): Promise<void> {
  writeFileSync(join(folder, LEAVING_MARKER), '');
  rmSync(join(folder, GUARD_FILES.marker), { force: true });
  await sleep(LAST_WRITE_MS);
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
  } else {
    await stopWriters(folder);
    keepData(configFolder, folder);
    await deleteWatched(folder);
  }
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
