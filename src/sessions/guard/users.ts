import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import { FORMAT, fileOf, GUARD_FILES, shortText } from '../../core/guard/files';
import { guardFolder, readGuardFile, writeGuardFile } from './folder';

/** The editors and the command line that use the guard. It stays until the last of them is gone. */
const usersSchema = fileOf({ users: v.array(shortText) });

export const COMMAND_LINE = 'command line';
/** Stands for whoever used a guard that has no record, as one installed by 0.1.0 has not. */
const UNKNOWN = 'unknown';

/** An editor goes by its folder of extensions, which an update does not change and the uninstall script can find. */
export const editorAt = (extensionFolder: string): string => dirname(realpathSync.native(extensionFolder));

export const readUsers = (configFolder: string): string[] =>
  readGuardFile(configFolder, GUARD_FILES.users, usersSchema)?.users ?? [UNKNOWN];

export const writeUsers = (folder: string, users: string[]): void =>
  writeGuardFile(folder, GUARD_FILES.users, { format: FORMAT, users });

export function addUser(configFolder: string, user: string): void {
  const users = readUsers(configFolder);
  if (!users.includes(user)) writeUsers(guardFolder(configFolder), [...users, user]);
}
