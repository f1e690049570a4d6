import type { CacheEntry, Setup } from '../conversation/state';
import { cacheOutlook } from '../cost/cache';
import type { ModelTable } from '../cost/models';
import { type Action, quote, withSetup } from '../cost/quote';
import { oneLine } from '../text';
import type { AdviceOf, Offer } from './advice';
import { commandFor } from './commands';
import { COMPACT_FIRST, minus, type Scene } from './scene';

interface Change {
  change: AdviceOf<'switch'>['change'];
  to: string;
  action: Action;
  undo: string | undefined;
}

function changeOf(from: CacheEntry, { model, effort, fast }: Setup, models: ModelTable): Change | undefined {
  if (models.get(model).key !== models.get(from.model).key) {
    // A response never shows `[1m]`, and going back without it would overflow the standard window.
    const neededLong = from.tokens > (models.get(from.model).window ?? Number.POSITIVE_INFINITY);
    const undo = commandFor('model', neededLong ? `${from.model}[1m]` : from.model);
    return { change: 'model', to: models.get(model).name, action: { kind: 'switchModel', model }, undo };
  }
  if (fast && !from.fast) return { change: 'fast', to: '', action: { kind: 'fastMode' }, undo: '/fast off' };
  if (!effort || effort === from.effort) return undefined;
  const undo = commandFor('effort', from.effort);
  return { change: 'effort', to: effort, action: { kind: 'changeEffort', effort }, undo };
}

/** `/model`, `/effort` or `/fast` was typed, and nothing sent yet. */
export function switchAdvice(scene: Scene): AdviceOf<'switch'> | undefined {
  const { state, pricing, now, tokens } = scene;
  const { models } = pricing;
  const last = state.caches.at(-1);
  const typed = last && state.setup && state.activity === 'idle' && changeOf(last, state.setup, models);
  if (!typed || !scene.cache.rewriteTokens) return undefined;

  const before = withSetup(state, { model: last.model, effort: last.effort, fast: last.fast }, models);
  const cacheBefore = cacheOutlook(before, now, models);
  // On a cache that was cold anyway the switch loses nothing, and the advice for a cold conversation applies.
  if (cacheBefore.state !== 'warm') return undefined;
  const switched = quote(before, typed.action, pricing);
  const compactUsd = scene.price({ kind: 'compact' }).usd;
  const back: Offer[] = typed.undo ? [{ id: 'switchBack', command: typed.undo }] : [];
  const compactSaves = minus(switched.usd, compactUsd) ?? 0;
  return {
    kind: 'switch',
    ...scene.weigh(switched.extraUsd === null ? null : Math.max(switched.extraUsd, compactSaves), state.lastEventAt),
    facts: `${state.lastRequestId} ${typed.change} ${typed.to}`,
    tokens,
    offers: [...back, ...(compactSaves > 0 || compactUsd === null ? [COMPACT_FIRST] : [])],
    change: typed.change,
    to: oneLine(typed.to, 40),
    quote: switched,
    compactUsd,
    compactBeforeUsd: quote(before, { kind: 'compact' }, pricing).usd,
    warmForMs: (cacheBefore.expiresAt ?? now) - now,
  };
}
