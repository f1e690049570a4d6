import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import type { ThreadState, UnrecordedSwitch } from '../core/context/state';
import type { ClientSettings } from '../core/cost/limits';
import type { ModelTable } from '../core/pricing/models';
import { type Defaults, defaultsSchema, noteDefaults } from '../core/switches/defaults';
import { findSwitch, isJustResumed } from '../core/switches/unrecorded';
import { isObject } from '../core/transcript/json';
import { cachePath, shortNameOf, writeCache } from './cache';
import { CLIENT_SETTINGS_FILE } from './client-settings';
import { modifiedAt, readJsonFile } from './disk';
import { isScript, type RunningClient, runningClients } from './running';

const keptSchema = v.object({ model: v.string(), at: v.number() });

/** What was last seen, by any window or command: a file shows only its present value, and a client only its present conversation. */
const seenSchema = v.object({
  defaults: defaultsSchema,
  clients: v.array(
    v.object({
      pid: v.number(),
      startedAt: v.number(),
      sessionId: v.string(),
      /** The model that it brought from its previous conversation, and the one that it would take to its next. */
      brought: v.optional(keptSchema),
      keeps: v.optional(keptSchema),
    }),
  ),
});

function currentDefaults(configFolder: string, known: Defaults, clients: RunningClient[]): Defaults {
  const path = join(configFolder, CLIENT_SETTINGS_FILE);
  const at = modifiedAt(path);
  const { settings } = at ? readJsonFile(path, (text) => ({ settings: JSON.parse(text) })) : { settings: {} };
  // A file that is being written has not lost its defaults.
  return isObject(settings) ? noteDefaults(known, settings, at ?? 0, clients) : known;
}

/** The switch that a running client has made and not recorded, as far as its command line and the settings show. */
export function unrecordedSwitchOf(
  configFolder: string,
  { state, running, client }: { state: ThreadState; running: RunningClient; client: ClientSettings },
  models: ModelTable,
): UnrecordedSwitch | undefined {
  const note = cachePath(`${shortNameOf(configFolder)}.models`);
  const seen = v.parse(v.fallback(seenSchema, { defaults: {}, clients: [] }), readJsonFile(note));
  const clients = runningClients(configFolder).filter((other) => !isScript(other));
  const defaults = currentDefaults(configFolder, seen.defaults, clients);
  const { pid, startedAt, sessionId, openedAt } = running;
  const before = seen.clients.find((other) => other.pid === pid && other.startedAt === startedAt);
  const brought = before?.sessionId === sessionId ? before.brought : before?.keeps;
  const found = findSwitch(state, { running, client, defaults, carried: brought }, models);

  // A client stays on a model that it was given or has resumed on. Until then, a resume restores the conversation's.
  const model = (found?.isCertain && found.model) || state.setup?.model;
  const isKept =
    before?.keeps || isJustResumed(state, openedAt) || found?.isCertain || (state.chosenAt.model ?? 0) > startedAt;
  const at = Math.max(openedAt, state.chosenAt.model ?? 0, found?.isCertain ? found.at : 0);
  const keeps = model && isKept ? (before?.keeps?.model === model ? before.keeps : { model, at }) : before?.keeps;
  const others = seen.clients.filter((other) => other.pid !== pid && clients.some((live) => live.pid === other.pid));
  const own = { pid, startedAt, sessionId, ...(brought && { brought }), ...(keeps && { keeps }) };
  const now = { defaults, clients: [...others, own].sort((a, b) => a.pid - b.pid) };
  if (!isDeepStrictEqual(now, seen)) writeCache(note, JSON.stringify(now));
  return found;
}
