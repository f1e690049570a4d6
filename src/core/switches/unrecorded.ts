import type { ThreadState, UnrecordedSwitch } from '../context/state';
import { familyOf, modelNamed } from '../cost/aliases';
import type { ClientSettings } from '../cost/limits';
import { withSetup } from '../cost/quote';
import { type ModelTable, modelKey } from '../pricing/models';
import { clientDoes } from '../version';
import type { Defaults } from './defaults';

/** A typed command saves its default and writes its record within this time. */
const SAME_COMMAND_MS = 500;

/** What can be seen of a running client from outside. */
export interface Clues {
  running: { pid: number; version?: string; openedAt: number };
  client: ClientSettings;
  defaults: Defaults;
  /** The model that it was on in its previous conversation, when it keeps that. `at` is when it was last seen there. */
  carried?: { model: string; at: number };
}

type Clue = { value: string; at: number; isCertain: boolean };

/** The conversation's last request is from before its client opened it. */
export const isJustResumed = ({ caches }: ThreadState, openedAt: number): boolean =>
  (caches.at(-1)?.startedAt ?? openedAt) < openedAt;

/** A pick that was saved as the default, or else what the client had when it opened the conversation. */
function clueTo(state: ThreadState, key: 'model' | 'effort', savedAs: string[], clues: Clues): Clue | undefined {
  const { running, client, defaults } = clues;
  const carried = key === 'model' ? clues.carried : undefined;
  const typedAt = state.chosenAt[key] ?? 0;
  const since = Math.max(state.lastPromptAt ?? 0, typedAt, carried?.at ?? 0);
  const isTyped = (at: number) => Object.values(state.chosenAt).some((time) => Math.abs(time - at) < SAME_COMMAND_MS);
  const [saved] = savedAs
    .flatMap((name) => defaults[name] ?? [])
    .filter(({ at, by }) => by.includes(running.pid) && at > since && !isTyped(at))
    .sort((a, b) => b.at - a.at);
  if (saved) {
    const isCertain = saved.by.length === 1 && saved.value !== 'default';
    return { value: saved.value, at: Math.max(saved.at, running.openedAt), isCertain };
  }
  const value = carried?.model ?? client.forced?.[key];
  const isFresh = isJustResumed(state, running.openedAt) && running.openedAt > typedAt;
  return value && value !== 'default' && isFresh ? { value, at: running.openedAt, isCertain: true } : undefined;
}

function modelSwitch(state: ThreadState, from: string, clues: Clues, models: ModelTable) {
  const clue = clueTo(state, 'model', ['model'], clues);
  if (!clue) return undefined;
  const model = modelNamed(clue.value, clues.client);
  const [before, after] = [models.get(from), models.get(model)];
  // A gateway can answer under another name than the one asked for.
  if (before.key === after.key || !before.window || !after.window) return undefined;
  const { version } = clues.running;
  const hasOldAliases = version !== undefined && !clientDoes('hasCurrentAliases', version);
  const isGuess = model !== clue.value && (before.cloud || hasOldAliases);
  if (isGuess && familyOf(model) === familyOf(from)) return undefined;
  return { model, at: clue.at, isCertain: clue.isCertain && !isGuess };
}

function effortSwitch(state: ThreadState, model: string, clues: Clues) {
  const clue = clueTo(state, 'effort', ['effort', `effort ${modelKey(model)}`], clues);
  const isChange = clue && clue.value !== 'default' && state.setup?.effort && clue.value !== state.setup.effort;
  return isChange ? { effort: clue.value, at: clue.at, isCertain: clue.isCertain } : undefined;
}

/** Alt+P, the panel's pickers and a resume write nothing to the transcript before the prompt that pays for them. */
export function findSwitch(state: ThreadState, clues: Clues, models: ModelTable): UnrecordedSwitch | undefined {
  const from = state.setup?.model;
  return from ? (modelSwitch(state, from, clues, models) ?? effortSwitch(state, from, clues)) : undefined;
}

/** The state after a switch. One that is not certain is only noted. */
export function withSwitch(state: ThreadState, unrecorded: UnrecordedSwitch, models: ModelTable): ThreadState {
  if (!unrecorded.isCertain) return { ...state, unrecorded };
  const model = unrecorded.model ?? state.setup?.model;
  // A model that was sent no effort takes none.
  const effort = state.setup?.effort && (unrecorded.effort ?? state.setup.effort);
  if (!model || (model === state.setup?.model && effort === state.setup.effort)) return state;
  const changed = { ...withSetup(state, { model, effort }, models), unrecorded };
  const { tokens } = changed.context;
  // On another tokenizer nothing has been counted yet.
  return tokens === state.context.tokens
    ? changed
    : { ...changed, context: { ...changed.context, exact: 0, estimated: tokens } };
}
