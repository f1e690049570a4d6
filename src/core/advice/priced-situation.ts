import type { ThreadState } from '../context/state';
import { startingModel } from '../cost/aliases';
import { type CacheOutlook, cacheOutlook } from '../cost/cache';
import { type Action, atUpperBound, type Quote, quote, withSetup } from '../cost/quote';
import { requestsLeft } from './habits';
import type { Situation } from './types';

/** A situation with what every rule needs from it worked out once. */
export interface PricedSituation extends Situation {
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

export function withPrices(situation: Situation): PricedSituation {
  const { snapshot, client, pricing, habits, thresholdUsd } = situation;
  // A first prompt can be costly too.
  const main = snapshot.main.setup
    ? snapshot.main
    : withSetup(snapshot.main, { model: startingModel(client, pricing.models) }, pricing.models);
  const state = atUpperBound(situation.busy ? { ...main, activity: 'working' } : main);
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
