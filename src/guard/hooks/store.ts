import { FORMAT, GUARD_FILES, jsonIn, validated } from '../../core/guard/files';
import { type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { ModelTable } from '../../core/pricing/models';
import { type Translate, translator } from '../../core/text';
import type { Host } from './host';

const DAY = 86_400_000;
const KEPT = [
  { folder: GUARD_FILES.conversations, forMs: DAY, files: 200 },
  { folder: GUARD_FILES.drafts, forMs: 30 * DAY, files: 200 },
];

export const pathOf = (host: Host, name: string): string => `${host.root}/${name}`;

export const readJson = (host: Host, name: string): Promise<unknown> =>
  host.read(pathOf(host, name)).then(jsonIn, () => undefined);

/** The client's own write is not atomic, and makes missing folders, which would bring back a removed guard. */
export async function writeFile(host: Host, name: string, data: string | { base64: string }): Promise<void> {
  if (!(await host.exists(pathOf(host, GUARD_FILES.marker)))) throw new Error('The guard has been removed.');
  const partial = pathOf(host, `${GUARD_FILES.conversations}/${crypto.randomUUID()}.tmp`);
  await host.write(partial, data);
  await host.rename(partial, pathOf(host, name));
}

export const writeJson = (host: Host, name: string, fields: object): Promise<void> =>
  writeFile(host, name, JSON.stringify({ format: FORMAT, ...fields }));

export async function removeOldFiles(host: Host): Promise<void> {
  for (const { folder, forMs, files } of KEPT) {
    const entries = await host.list(pathOf(host, folder)).catch(() => []);
    const old = entries
      .filter(({ kind }) => kind === 'file')
      .sort((a, b) => b.mtimeMs - a.mtimeMs)
      .filter(({ mtimeMs }, index) => index >= files || Date.now() - mtimeMs > forMs);
    for (const { name } of old) await host.remove(pathOf(host, `${folder}/${name}`)).catch(host.debug);
  }
}

export interface Preferences extends Pick<GuardSettings, 'thresholdUsd' | 'pastes'> {
  waitMs: number;
  models: ModelTable;
  t: Translate;
}

let loaded: { stamp: string; preferences: Preferences } | undefined;

/** Nothing when the settings are missing or damaged, and then nothing is held. They are parsed once for each change. */
export async function readPreferences(host: Host): Promise<Preferences | undefined> {
  const stamp = JSON.stringify(await host.stat(pathOf(host, GUARD_FILES.settings)).catch(() => null));
  if (loaded?.stamp === stamp) return loaded.preferences;
  const settings = validated(settingsSchema, await readJson(host, GUARD_FILES.settings));
  const preferences = settings && {
    thresholdUsd: settings.thresholdUsd,
    pastes: settings.pastes,
    waitMs: settings.waitSeconds * 1000,
    models: new ModelTable(settings.models),
    t: translator(settings.messages),
  };
  // A read that failed may work next time, with no change to the file.
  loaded = preferences && { stamp, preferences };
  return preferences;
}
