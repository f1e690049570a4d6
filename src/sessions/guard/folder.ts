import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type * as v from 'valibot';
import { GUARD_FILES, validated } from '../../core/guard/files';
import { readJsonFile } from '../json-file';

export const guardFolder = (configFolder: string): string => join(configFolder, 'skills', 'context-gauge');

export const readGuardFile = <Schema extends v.GenericSchema>(configFolder: string, name: string, schema: Schema) =>
  validated(schema, readJsonFile(join(guardFolder(configFolder), name)));

/** Readers see the old file or the new one. The data holds held prompts, so its folders are the user's alone. */
export function writeGuardFile(folder: string, name: string, json: object): void {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}.tmp`, JSON.stringify(json));
  renameSync(`${path}.${process.pid}.tmp`, path);
}

/** For a watcher: the guard's data, and the folders that lead to it. */
export function isGuardPath(configFolder: string, path: string): boolean {
  const data = join(guardFolder(configFolder), GUARD_FILES.data) + sep;
  return data.startsWith(path + sep) || path.startsWith(data);
}
