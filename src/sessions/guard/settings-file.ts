import { copyFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { GUARD_FILES, isNewerFormat, jsonIn, setAsideName } from '../../core/guard/files';
import { DEFAULT_SETTINGS, type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { guardFolder, writeGuardFile } from './folder';

/** A damaged file is set aside first. One of a newer format stays, and one that cannot be read now throws. */
export function changeSettings(configFolder: string, change: (saved: GuardSettings) => GuardSettings): void {
  const folder = guardFolder(configFolder);
  const path = join(folder, GUARD_FILES.settings);
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const json = jsonIn(text);
  if (isNewerFormat(json)) return;
  // Taken as it is, so that fields which a later version has added stay.
  const saved = v.is(settingsSchema, json) ? json : undefined;
  if (text && !saved) copyFileSync(path, setAsideName(path, statSync(path).mtimeMs));
  const wanted = change(saved ?? DEFAULT_SETTINGS);
  if (!isDeepStrictEqual(wanted, saved)) writeGuardFile(folder, GUARD_FILES.settings, wanted);
}
