import { copyFileSync, existsSync, linkSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { hasCustomSettings } from '../../core/guard/editor-settings';
import { FORMAT, GUARD_FILES, jsonIn, setAsideName, validated } from '../../core/guard/files';
import { joinReadings, type PlanReading, parsePlan } from '../../core/guard/plan';
import { settingsSchema } from '../../core/guard/settings';
import { namesIn, readJsonFile, replaceFile } from '../disk';
import { GIT_IGNORE, guardFolder, makePrivateFolder, writeGuardFile } from './folder';

const PLAN = basename(GUARD_FILES.plan);
const SETTINGS = basename(GUARD_FILES.settings);
const DRAFTS = basename(GUARD_FILES.drafts);
/** The extension's uninstall script can show no message, so this is all that its user is told. */
const NOTE = {
  name: 'README.txt',
  content: `Context Gauge's guard was removed from Claude Code. This folder keeps what it had saved:

  drafts/        prompts that it held and you did not send, with their attachments
  plan.json      readings of your plan's limits
  settings.json  its settings

Installing the guard again takes them back. If you do not need them, delete this folder.
`,
};
const NOT_KEPT = [basename(GUARD_FILES.conversations), basename(GUARD_FILES.users), GIT_IGNORE.name, NOTE.name];

/** It is laid out as the guard's `data/` is, and stands outside `skills/`, where Claude Code looks for plugins. */
const keptFolder = (configFolder: string): string => join(configFolder, 'context-gauge-kept');

export const findKept = (configFolder: string): string | undefined =>
  [keptFolder(configFolder)].find((kept) => namesIn(kept).length > 0);

/** Where data can be: kept from a guard that was removed, and in the guard. */
export const dataFolders = (configFolder: string): [kept: string, live: string] => [
  keptFolder(configFolder),
  join(guardFolder(configFolder), GUARD_FILES.data),
];

export const readingsIn = (data: string): PlanReading[] =>
  (readJsonFile(join(data, PLAN), parsePlan).readings as PlanReading[] | undefined) ?? [];

export function lastHeldPrompt(configFolder: string): string | undefined {
  // A prompt is named after its time.
  return dataFolders(configFolder)
    .flatMap((data) => namesIn(join(data, DRAFTS)).map((name) => ({ name, path: join(data, DRAFTS, name) })))
    .filter(({ name }) => name.endsWith('.txt'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .at(-1)?.path;
}

const settingsIn = (data: string) => validated(settingsSchema, jsonIn(readFileSync(join(data, SETTINGS), 'utf8')));

/** Throws for a folder that cannot be read, so that it is not deleted as if it were empty. */
function filesToKeep(data: string): string[] {
  if (!statSync(data, { throwIfNoEntry: false })?.isDirectory()) return [];
  const isDefault = (settings = settingsIn(data)) => settings !== undefined && !hasCustomSettings(settings);
  return readdirSync(data, { recursive: true, encoding: 'utf8' })
    .filter((name) => !NOT_KEPT.includes(name.split(sep)[0] ?? '') && !name.endsWith('.tmp'))
    .filter((name) => statSync(join(data, name)).isFile() && !(name === SETTINGS && isDefault()))
    .sort();
}

/** A hard link takes no time, however large an attachment is. Not every disk can make one. */
function copyFile(from: string, to: string): void {
  makePrivateFolder(dirname(to));
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
  // Or the guard would delete a prompt for its age as soon as it has it back.
  utimesSync(to, new Date(), new Date());
}

/** Overwrites nothing: two records of the plan are joined, and any other file whose name is taken is set aside. */
function copyData(names: string[], from: string, to: string): void {
  for (const name of names) {
    const [source, target] = [join(from, name), join(to, name)];
    const setAside = () => {
      const aside = setAsideName(target, statSync(source).mtimeMs);
      if (!existsSync(aside)) copyFile(source, aside);
    };
    if (name === SETTINGS && !settingsIn(from)) setAside();
    else if (!existsSync(target)) copyFile(source, target);
    else if (readFileSync(source).equals(readFileSync(target))) continue;
    else if (name !== PLAN || !joinPlans(source, target)) setAside();
  }
}

/** False when something of `source` is not in `target` afterwards. */
function joinPlans(source: string, target: string): boolean {
  const planAt = (path: string) => parsePlan(readFileSync(path, 'utf8'));
  const [added, present] = [planAt(source), planAt(target)];
  if (present.state !== 'whole') return false;
  writeGuardFile(dirname(target), PLAN, { format: FORMAT, readings: joinReadings(added.readings, present.readings) });
  return added.state === 'whole';
}

/** Copies what is worth keeping of the guard in `folder`. Where there is nothing, it leaves nothing. */
export function keepData(configFolder: string, folder: string): void {
  const [data, kept] = [join(folder, GUARD_FILES.data), keptFolder(configFolder)];
  const names = filesToKeep(data);
  if (!names.length) return;
  makePrivateFolder(kept);
  for (const { name, content } of [GIT_IGNORE, NOTE]) replaceFile(join(kept, name), content);
  copyData(names, data, kept);
}

/** Gives an installed guard what was kept of an earlier one. */
export function takeUpKeptData(configFolder: string): void {
  if (!findKept(configFolder)) return;
  const [kept, data] = dataFolders(configFolder);
  copyData(filesToKeep(kept), kept, data);
  rmSync(kept, { recursive: true, force: true });
}
