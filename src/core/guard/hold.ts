import { compactFirstUsd } from '../advice/compacting';
import { type PasteAdvice, pasteAdvice } from '../advice/paste';
import { pendingSwitch } from '../advice/pending';
import { minus, type PricedSituation, withPrices } from '../advice/priced-situation';
import type { Situation } from '../advice/types';
import type { ThreadState } from '../context/state';
import type { ColdCause } from '../cost/cache';
import { type Action, type Quote, quote } from '../cost/quote';

export type Switch = { kind: 'switchModel'; model: string } | { kind: 'changeEffort'; effort: string };

/** What can be done instead. `usd` is for compacting and then going on. */
export type Alternative = { kind: 'compact'; usd: number } | { kind: 'switchBack'; model: string; modelName: string };

/** Why an action waits for the user's word. Sizes and prices are at the estimate's upper bound. */
export interface Hold {
  /** The last request when it was priced. */
  after: string | undefined;
  action: Switch | Extract<Action, { kind: 'paste' }>;
  quote: Quote;
  /** The name of the model that the next request goes to. */
  modelName: string;
  /** What most of the price is for: a rewrite, the prompt's own size, or an image's chance of losing the cache. */
  reason: ColdCause | 'size' | PasteAdvice;
  alternative?: Alternative;
}

/** The state as it would be had nothing been lost: what a rewrite's price is set against. */
function warmed({ state, now }: PricedSituation): ThreadState {
  const last = state.caches.at(-1);
  return last ? { ...state, caches: [{ ...last, ...state.setup, tokens: state.cachedTokens, startedAt: now }] } : state;
}

function alternativeTo({ state, pricing }: PricedSituation, action: Action): Alternative | undefined {
  const pending = pendingSwitch(state, pricing);
  // After a switch the summary would be paid for in full, beside a cache that is still warm.
  if (pending?.undo?.name === 'model') {
    const model = pending.undo.argument;
    return { kind: 'switchBack', model, modelName: pricing.models.get(model).name };
  }
  const usd = state.requests && !pending ? compactFirstUsd(state, action, pricing) : null;
  return usd === null ? undefined : { kind: 'compact', usd };
}

/** Whether the next request's rewrite is the one that the user accepted with `agreed`. */
export function coversRewrite(agreed: Hold | undefined, { snapshot, pricing }: Situation): boolean {
  const { lastRequestId, setup } = snapshot.main;
  if (!agreed?.quote.rewriteTokens || !setup || agreed.after !== lastRequestId) return false;
  const { action, modelName } = agreed;
  return (
    modelName === pricing.models.get(setup.model).name &&
    (action.kind !== 'changeEffort' || action.effort === setup.effort)
  );
}

/**
 * Holds a prompt when what it adds, and what it rewrites, cost more than the threshold over an ordinary warm request.
 * `rewriteAgreed` says that the user has already been asked about the rewrite, or that it is already being paid.
 */
export function holdPrompt(situation: Situation, textTokens: number, rewriteAgreed: boolean): Hold | undefined {
  const priced = withPrices(situation);
  const { state, cache, pricing, price } = priced;
  const images = pasteAdvice({ ...priced, pastedTexts: [] });
  const action = {
    kind: 'paste' as const,
    tokens: textTokens + (images?.addedTokens ?? 0),
    images: images?.images,
    imageBytes: images && situation.pasted?.reduce((sum, { bytes }) => sum + bytes, 0),
  };
  const all = price(action);
  const text = price({ kind: 'paste', tokens: textTokens });
  const rewrites = cache.rewriteTokens > 0 && !rewriteAgreed;
  const certainUsd = rewrites ? minus(all.usd, quote(warmed(priced), { kind: 'send' }, pricing).usd) : all.extraUsd;
  // On a warm cache an image is weighed as in the editor, with the chance that it loses the cache.
  const expectedUsd = images?.stakeUsd && images.odds !== 'cold' ? images.stakeUsd + (text.extraUsd ?? 0) : null;
  const isCostly = priced.weigh(certainUsd).warning;
  if (!isCostly && !priced.weigh(expectedUsd).warning) return undefined;

  const rewritten = rewrites ? cache.rewriteTokens : images?.odds === 'eviction' ? all.rewriteTokens : 0;
  const cause = (rewrites && cache.cause) || 'image';
  return {
    after: state.lastRequestId,
    action,
    quote: all,
    modelName: pricing.models.get(state.setup?.model ?? '').name,
    reason: rewritten > action.tokens ? cause : isCostly ? 'size' : (images ?? 'size'),
    alternative: alternativeTo(priced, action),
  };
}

/** Whether a guard with this threshold will hold the next send, with the text that is known to be pasted. */
export function willHold(situation: Situation, thresholdUsd: number): boolean {
  const guarded = { ...situation, thresholdUsd };
  return holdPrompt(guarded, pasteAdvice(withPrices(guarded))?.textTokens ?? 0, false) !== undefined;
}

/** Holds a switch that rewrites the context, for more than the threshold over sending as things are. */
export function holdSwitch(situation: Situation, action: Switch): Hold | undefined {
  const priced = withPrices(situation);
  const { setup } = priced.state;
  // A model that was sent no effort takes none.
  if (!setup || (action.kind === 'changeEffort' && !setup.effort)) return undefined;
  const switched = priced.price(action);
  if (!switched.rewriteTokens || !priced.weigh(switched.extraUsd).warning) return undefined;
  return {
    after: priced.state.lastRequestId,
    action,
    quote: switched,
    modelName: priced.pricing.models.get(action.kind === 'switchModel' ? action.model : setup.model).name,
    reason: action.kind === 'switchModel' ? 'model' : 'effort',
    alternative: alternativeTo(priced, action),
  };
}

/** For a subagent's own transcript: the price of waking it cold, when that passes the threshold. */
export function costlyWake(situation: Situation): Quote | undefined {
  const { state, cache, price, weigh } = withPrices(situation);
  const wake = price({ kind: 'wakeSubagent', subagent: state });
  return cache.state === 'cold' && weigh(wake.usd).warning ? wake : undefined;
}
