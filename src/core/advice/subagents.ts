import { cacheOutlook } from '../cost/cache';
import { describeUsd } from '../cost/price-list';
import { atUpperBound } from '../cost/quote';
import { formatTokens } from '../format';
import type { PricedSituation } from './priced-situation';
import type { Advice } from './types';

const LARGE_TOKENS = 50_000;
/** Most subagents are never woken, so a notification needs several times the usual stake. */
const STAKE_MULTIPLE = 4;

const largeSubagents = ({ snapshot, pricing }: PricedSituation) =>
  snapshot.subagents
    .filter(({ context }) => context.upper >= LARGE_TOKENS)
    .map((subagent) => ({
      subagent: atUpperBound(subagent),
      cache: cacheOutlook(subagent, pricing.now, pricing.models),
    }));

export const subagentsChangeAt = (priced: PricedSituation): number[] =>
  largeSubagents(priced).map(({ cache }) => (cache.expiresAt ?? 0) + 1);

/** Large subagents have gone cold. */
export function subagentsAdvice(priced: PricedSituation): Advice<'subagents'> | undefined {
  const cold = largeSubagents(priced).filter(({ cache }) => cache.cause === 'expiry');
  if (!cold.length) return undefined;
  const prices = cold.map(({ subagent }) => priced.price({ kind: 'wakeSubagent', subagent }).usd);
  const known = prices.filter((usd) => usd !== null);
  const wakeUsd = known.length === prices.length ? known.reduce((sum, usd) => sum + usd, 0) : null;
  const isLarge = wakeUsd !== null && wakeUsd >= priced.thresholdUsd * STAKE_MULTIPLE;
  const tokens = cold.reduce((sum, { subagent }) => sum + subagent.context.tokens, 0);
  return {
    kind: 'subagents',
    stakeUsd: wakeUsd,
    // Nothing that the user does would end this advice, so it never holds the warning background.
    warning: false,
    dueAt: isLarge ? Math.max(...cold.map(({ cache }) => cache.expiresAt ?? 0)) : undefined,
    facts: '',
    tokens,
    offers: [{ id: 'details', view: 'subagents' }],
    sentences(t) {
      const [size, usd] = [formatTokens(tokens), describeUsd(wakeUsd, t)];
      const lead =
        cold.length === 1
          ? t('A large subagent has gone cold. Waking it rewrites {0} tokens: {1}.', size, usd)
          : t('{0} large subagents have gone cold. Waking them rewrites {1} tokens: {2}.', cold.length, size, usd);
      return [lead, t('A new subagent starts small.')];
    },
  };
}
