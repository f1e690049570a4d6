import { cacheOutlook } from '../cost/cache';
import { atUpperBound } from '../cost/quote';
import type { PricedSituation } from './priced-situation';
import type { AdviceOf } from './types';

const LARGE_TOKENS = 50_000;
/** Most subagents are never woken, so a notification needs several times the usual stake. */
const STAKE_MULTIPLE = 4;

export const largeSubagents = ({ snapshot, pricing }: PricedSituation) =>
  snapshot.subagents
    .filter(({ context }) => context.upper >= LARGE_TOKENS)
    .map((subagent) => ({
      subagent: atUpperBound(subagent),
      cache: cacheOutlook(subagent, pricing.now, pricing.models),
    }));

/** Large subagents have gone cold. */
export function subagentsAdvice(priced: PricedSituation): AdviceOf<'subagents'> | undefined {
  const cold = largeSubagents(priced).filter(({ cache }) => cache.cause === 'expiry');
  if (!cold.length) return undefined;
  const prices = cold.map(({ subagent }) => priced.price({ kind: 'wakeSubagent', subagent }).usd);
  const known = prices.filter((usd) => usd !== null);
  const wakeUsd = known.length === prices.length ? known.reduce((sum, usd) => sum + usd, 0) : null;
  const isLarge = wakeUsd !== null && wakeUsd >= priced.thresholdUsd * STAKE_MULTIPLE;
  return {
    kind: 'subagents',
    stakeUsd: wakeUsd,
    // Nothing that the user does would end this advice, so it never holds the warning background.
    warning: false,
    dueAt: isLarge ? Math.max(...cold.map(({ cache }) => cache.expiresAt ?? 0)) : undefined,
    facts: '',
    tokens: cold.reduce((sum, { subagent }) => sum + subagent.context.tokens, 0),
    offers: [{ id: 'details' }],
    count: cold.length,
    wakeUsd,
  };
}
