import { chmodSync, mkdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type * as v from 'valibot';
import { GUARD_FILES, validated } from '../../core/guard/files';
import { readJsonFile, replaceFile } from '../disk';

/** The data holds held prompts, so its folders are the user's alone. */
const PRIVATE = 0o700;
/** Some people keep Claude Code's folder in a public repository, and held prompts must not go there. */
export const GIT_IGNORE = { name: '.gitignore', content: '*\n' };

export const guardFolder = (configFolder: string): string => join(configFolder, 'skills', 'context-gauge');

export const readGuardFile = <Schema extends v.GenericSchema>(configFolder: string, name: string, schema: Schema) =>
  validated(schema, readJsonFile(join(guardFolder(configFolder), name)));

export function writeGuardFile(folder: string, name: string, json: object): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true, mode: PRIVATE });
  replaceFile(join(folder, name), JSON.stringify(json));
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: PRIVATE });
  chmodSync(folder, PRIVATE);
}

/** For a watcher: the guard's data, and the folders that lead to it. */
export function isGuardPath(configFolder: string, path: string): boolean {
  const data = join(guardFolder(configFolder), GUARD_FILES.data) + sep;
  return data.startsWith(path + sep) || path.startsWith(data);
}
