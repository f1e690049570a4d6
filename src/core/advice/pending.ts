import type { CacheEntry, Setup, ThreadState } from '../context/state';
import { cacheOutlook } from '../cost/cache';
import { type Action, type Pricing, withSetup } from '../cost/quote';
import type { ModelTable } from '../pricing/models';
import { commandFor, type SlashCommand } from './commands';

interface Change {
  change: 'model' | 'effort' | 'fast';
  /** The model's name or the effort level. */
  to: string;
  action: Action;
  /** Absent when the way there is not known. */
  undo?: SlashCommand;
  redo?: SlashCommand;
}

/** A switch that has been made, and that nothing has paid for yet. */
export interface PendingSwitch extends Change {
  /** The conversation without it, whose cache is still warm. */
  before: ThreadState;
}

/** A response never shows `[1m]`, and going to a model without it would overflow the standard window. */
function modelCommand(model: string, tokens: number, models: ModelTable): SlashCommand | undefined {
  const needsLong = tokens > (models.get(model).window ?? Number.POSITIVE_INFINITY);
  return commandFor('model', needsLong ? `${model}[1m]` : model);
}

function changeOf(from: CacheEntry, { model, effort, fast }: Setup, models: ModelTable): Change | undefined {
  if (models.get(model).key !== models.get(from.model).key) {
    const [undo, redo] = [modelCommand(from.model, from.tokens, models), commandFor('model', model)];
    return { change: 'model', to: models.get(model).name, action: { kind: 'switchModel', model }, undo, redo };
  }
  if (fast && !from.fast) {
    const [undo, redo] = [commandFor('fast', 'off'), commandFor('fast', 'on')];
    return { change: 'fast', to: '', action: { kind: 'fastMode' }, undo, redo };
  }
  if (!effort || effort === from.effort) return undefined;
  const [undo, redo] = [commandFor('effort', from.effort), commandFor('effort', effort)];
  return { change: 'effort', to: effort, action: { kind: 'changeEffort', effort }, undo, redo };
}

/** Nothing on a cache that was cold anyway, where a switch loses nothing. */
export function pendingSwitch(state: ThreadState, { now, models }: Pricing): PendingSwitch | undefined {
  const last = state.caches.at(-1);
  const change = last && state.setup && changeOf(last, state.setup, models);
  if (!change || !cacheOutlook(state, now, models).rewriteTokens) return undefined;
  const before = withSetup(state, { model: last.model, effort: last.effort, fast: last.fast }, models);
  return cacheOutlook(before, now, models).state === 'warm' ? { ...change, before } : undefined;
}
