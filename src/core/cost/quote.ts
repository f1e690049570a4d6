import type { Setup, ThreadState } from '../context/state';
import { NO_IMAGES } from '../context/types';
import type { ModelTable } from '../pricing/models';
import { ratesFor, SHORT_TTL_SECONDS, writeRate } from '../pricing/price';
import { convertTokens } from '../tokens/tokenizers';
import { cacheOutlook } from './cache';

export type Action =
  | { kind: 'send' }
  | { kind: 'sendAfterExpiry' }
  | { kind: 'paste'; tokens: number; images?: number; imageBytes?: number }
  | { kind: 'switchModel'; model: string }
  | { kind: 'changeEffort'; effort?: string }
  | { kind: 'fastMode' }
  | { kind: 'compact'; afterExpiry?: boolean }
  | { kind: 'clear' }
  | { kind: 'startSubagent'; model?: string; tokens?: number }
  | { kind: 'wakeSubagent'; subagent: ThreadState };

/** Every amount is `null` when a price is unknown. */
export interface Quote {
  /** The action and the input of the request that follows it. The reply's length is not known, so it is left out. */
  usd: number | null;
  /** `usd` less the price of simply sending now. */
  extraUsd: number | null;
  /** The change in the price of each later request; below zero is a saving. */
  perRequestUsd: number | null;
  /** Later requests until the savings repay `extraUsd`; `null` when they never do. */
  breakEvenRequests: number | null;
  rewriteTokens: number;
  /** The context after the action. */
  tokens: number;
}

export interface Pricing {
  now: number;
  models: ModelTable;
}

/** The request after an action. An unknown price is NaN here, so that it spreads to all that is computed from it. */
interface Outcome {
  usd: number;
  laterUsd: number;
  rewriteTokens: number;
  tokens: number;
}

const UNKNOWN = { input: NaN, output: NaN, cacheRead: NaN, cacheWrite5m: NaN, cacheWrite1h: NaN };

/** Every model caches a request of this size, so one that was not cached shows that caching is off. */
const ALWAYS_CACHED = 4096;

function ratesOf({ setup, context, usOnly, caches }: ThreadState, { models }: Pricing) {
  const rates = (setup && ratesFor(models.get(setup.model), context.tokens, { fast: setup.fast, usOnly })) ?? UNKNOWN;
  const { input } = rates;
  const cachingOff = caches.at(-1)?.tokens === 0 && context.exact > ALWAYS_CACHED;
  return cachingOff ? { ...rates, cacheRead: input, cacheWrite5m: input, cacheWrite1h: input } : rates;
}

function send(state: ThreadState, pricing: Pricing): Outcome {
  const { tokens } = state.context;
  const rates = ratesOf(state, pricing);
  const { readTokens, rewriteTokens } = cacheOutlook(state, pricing.now, pricing.models);
  const write = writeRate(rates, state.caches.at(-1)?.ttlSeconds ?? SHORT_TTL_SECONDS);
  return {
    usd: readTokens * rates.cacheRead + (tokens - readTokens) * write,
    laterUsd: tokens * rates.cacheRead + state.typical.growth * write + state.typical.output * rates.output,
    rewriteTokens,
    tokens,
  };
}

function resized(state: ThreadState, tokens: number, cachedTokens = state.cachedTokens): ThreadState {
  return {
    ...state,
    context: { ...state.context, tokens },
    cachedTokens: Math.min(cachedTokens, state.cachedTokens, tokens),
  };
}

/** The state as it would be with another model, effort or speed. */
export function withSetup(state: ThreadState, change: Partial<Setup>, models: ModelTable): ThreadState {
  const setup = { model: '', fast: false, ...state.setup, ...change };
  const from = models.get(state.setup?.model ?? setup.model).tokenizer;
  const convert = (tokens: number) =>
    convertTokens(tokens, from, models.get(setup.model).tokenizer, state.tokenizerRatio);
  const { context, compaction, typical } = state;
  return {
    ...state,
    setup,
    context: { ...context, tokens: convert(context.tokens), upper: convert(context.upper) },
    cachedTokens: convert(state.cachedTokens),
    baseTokens: convert(state.baseTokens),
    compaction: { summaryTokens: convert(compaction.summaryTokens), tokensAfter: convert(compaction.tokensAfter) },
    typical: { growth: convert(typical.growth), output: convert(typical.output) },
  };
}

const effortOn = ({ setup, chosenEffort }: ThreadState, model: string, models: ModelTable) =>
  models.get(model).key === models.get(setup?.model ?? '').key ? setup?.effort : chosenEffort;

/** The state once the messages have gone. Only the base can still be cached, and no image is left to drop. */
function emptied(state: ThreadState, tokens: number): ThreadState {
  const comingBreak = state.comingBreak?.cause === 'history' ? undefined : state.comingBreak;
  return { ...resized(state, tokens, state.baseTokens), comingBreak, images: { ...NO_IMAGES, unsent: 0 } };
}

/** Warnings quote this: running over costs more than compacting early. */
export const atUpperBound = (state: ThreadState): ThreadState => resized(state, state.context.upper);

/** The summary call reads the cache while it is warm and pays plain input otherwise. The base stays cached. */
function compact(state: ThreadState, pricing: Pricing): Outcome {
  const rates = ratesOf(state, pricing);
  const { readTokens } = cacheOutlook(state, pricing.now, pricing.models);
  const { summaryTokens, tokensAfter } = state.compaction;
  const call =
    readTokens * rates.cacheRead + (state.context.tokens - readTokens) * rates.input + summaryTokens * rates.output;
  const next = send(emptied(state, tokensAfter), pricing);
  return { ...next, usd: call + next.usd };
}

/** A subagent's request comes on top of the conversation's, and leaves its later requests as they are. */
function beside(state: ThreadState, subagent: ThreadState, pricing: Pricing): Outcome {
  return { ...send(subagent, pricing), laterUsd: send(state, pricing).laterUsd };
}

function outcomeOf(state: ThreadState, action: Action, pricing: Pricing): Outcome {
  const { models } = pricing;
  const expired = { models, now: Number.POSITIVE_INFINITY };
  switch (action.kind) {
    case 'send':
      return send(state, pricing);
    case 'sendAfterExpiry':
      return send(state, expired);
    case 'paste': {
      const { images: added = 0, imageBytes = 0 } = action;
      const { count, base64Bytes, unsent, tokensBefore } = state.images;
      const images = {
        count: count + added,
        base64Bytes: base64Bytes + (imageBytes * 4) / 3,
        unsent: unsent + added,
        tokensBefore,
      };
      return send({ ...resized(state, state.context.tokens + action.tokens), images }, pricing);
    }
    case 'switchModel':
      return send(
        withSetup(state, { model: action.model, effort: effortOn(state, action.model, models) }, models),
        pricing,
      );
    case 'changeEffort':
      return send(withSetup(state, { effort: action.effort ?? 'another' }, models), pricing);
    case 'fastMode':
      return send(withSetup(state, { fast: true }, models), pricing);
    case 'compact':
      return compact(state, action.afterExpiry ? expired : pricing);
    case 'clear':
      return send(emptied(state, state.baseTokens), pricing);
    case 'startSubagent': {
      const own = withSetup(state, action.model ? { model: action.model } : {}, models);
      return beside(state, { ...resized(own, own.baseTokens + (action.tokens ?? 0), 0), caches: [] }, pricing);
    }
    case 'wakeSubagent':
      return beside(state, action.subagent, pricing);
  }
}

const known = (usd: number): number | null => (Number.isNaN(usd) ? null : usd);

/** Prices an action from the current state. Every surface that shows a price calls this. */
export function quote(state: ThreadState, action: Action, pricing: Pricing): Quote {
  const plain = send(state, pricing);
  const { usd, laterUsd, rewriteTokens, tokens } = outcomeOf(state, action, pricing);
  const extraUsd = action.kind.endsWith('Subagent') ? usd : usd - plain.usd;
  const perRequestUsd = laterUsd - plain.laterUsd;
  return {
    usd: known(usd),
    extraUsd: known(extraUsd),
    perRequestUsd: known(perRequestUsd),
    breakEvenRequests: perRequestUsd < 0 ? Math.max(0, Math.ceil(extraUsd / -perRequestUsd)) : null,
    rewriteTokens,
    tokens,
  };
}
