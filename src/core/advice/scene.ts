import type { ThreadState } from '../conversation/state';
import { type CacheOutlook, cacheOutlook } from '../cost/cache';
import { type Action, atUpperBound, type Quote, quote } from '../cost/quote';
import type { Offer, Situation } from './advice';
import { requestsLeft } from './habits';

export const COMPACT: Offer = { id: 'compact', command: '/compact' };
export const COMPACT_FIRST: Offer = { id: 'compactFirst', command: '/compact' };
export const CLEAR: Offer = { id: 'clear', command: '/clear' };

/** A situation with what every rule needs from it worked out once. */
export interface Scene extends Situation {
  /** The main conversation at its upper bound. */
  state: ThreadState;
  tokens: number;
  now: number;
  cache: CacheOutlook;
  requestsLeft: number;
  price(action: Action): Quote;
  /** A warning that is due from `dueAt` when the stake reaches the threshold. An unknown price never does. */
  weigh(stakeUsd: number | null, dueAt?: number): { stakeUsd: number | null; warning: boolean; dueAt?: number };
}

export function sceneOf(situation: Situation): Scene {
  const { snapshot, pricing, habits, thresholdUsd } = situation;
  const state = atUpperBound(situation.busy ? { ...snapshot.main, activity: 'working' } : snapshot.main);
  return {
    ...situation,
    state,
    tokens: state.context.tokens,
    now: pricing.now,
    cache: cacheOutlook(state, pricing.now, pricing.models),
    requestsLeft: requestsLeft(state.requests, habits),
    price: (action) => quote(state, action, pricing),
    weigh(stakeUsd, dueAt) {
      const warning = stakeUsd !== null && stakeUsd > 0 && stakeUsd >= thresholdUsd;
      return { stakeUsd, warning, dueAt: warning ? dueAt : undefined };
    },
  };
}

export const minus = (a: number | null, b: number | null): number | null => (a === null || b === null ? null : a - b);
