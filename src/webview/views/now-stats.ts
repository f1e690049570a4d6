import type { BurnRate } from '../../core/analysis/types';
import type { CacheOutlook } from '../../core/cost/cache';
import { describeMissCause } from '../../core/cost/miss-words';
import type { Now } from '../../core/dashboard/host-messages';
import { formatCount, formatDuration, formatTokens, formatUsd } from '../../core/format';
import { describeLimitKind, isNearlyUsed, type PlanReading } from '../../core/guard/plan';
import type { Totals } from '../../core/pricing/tally';
import { t } from '../host';
import type { Stat } from '../parts/card';
import { usd } from '../words';

const PENDING = '…';

export function describeWarmth({ state, expiresAt }: CacheOutlook, at: number): string {
  if (state === 'warm') return t('Warm · {0}', formatDuration((expiresAt ?? at) - at));
  return state === 'cold' ? t('Cold') : t('Unknown');
}

function cacheStat(cache: CacheOutlook, at: number): Stat {
  const { state, expiresAt, ttlSeconds, cause, rewriteTokens } = cache;
  const stat = { label: t('Cache'), value: describeWarmth(cache, at) };
  if (state === 'warm' && expiresAt && ttlSeconds) return { ...stat, share: (expiresAt - at) / (ttlSeconds * 1000) };
  if (!cause) return { ...stat, detail: t('No cached request yet') };
  const detail = t('{0} to rewrite: {1}', formatTokens(rewriteTokens), describeMissCause(cause, t));
  return { ...stat, detail };
}

export const describeRequests = ({ requests, unpricedRequests }: Totals): string =>
  unpricedRequests
    ? t('{0} of {1} requests have no known price', formatCount(unpricedRequests), formatCount(requests))
    : requests === 1
      ? t('1 request')
      : t('{0} requests', formatCount(requests));

/** A total that leaves out requests with no price is a lower bound. */
export const totalUsd = (totals: Pick<Totals, 'usd' | 'unpricedRequests'>): string =>
  usd(totals.usd) + (totals.usd !== null && totals.unpricedRequests ? '+' : '');

function burnStat(rate: BurnRate | null | undefined): Stat {
  const label = t('Burn rate');
  if (rate === undefined) return { label, value: PENDING };
  if (rate === null) return { label, value: '–', detail: t('Too little recent work') };
  const value = rate.usdPerHour === null ? usd(null) : t('{0}/h', formatUsd(rate.usdPerHour));
  return { label, value, detail: t('Last {0} of work', formatDuration(rate.minutes * 60_000)) };
}

const limitStat = (limit: PlanReading, at: number): Stat => ({
  label: describeLimitKind(limit.kind, t),
  value: `${Math.floor(limit.percentUsed)}%`,
  share: limit.percentUsed / 100,
  detail: limit.resetsAt ? t('Resets in {0}', formatDuration(limit.resetsAt - at)) : undefined,
  warning: isNearlyUsed(limit),
});

export function statsOf({ status, complete, planLimits }: Now, burnRate: BurnRate | null | undefined, at: number) {
  const { cache, cost, next } = status;
  const stats: Stat[] = [
    cacheStat(cache, at),
    { label: t('Next request'), value: complete ? usd(next.usd) : PENDING, detail: t('Before the reply') },
    complete
      ? { label: t('Session cost'), value: totalUsd(cost), detail: describeRequests(cost) }
      : { label: t('Session cost'), value: PENDING },
    burnStat(burnRate),
  ];
  return [...stats, ...planLimits.map((limit) => limitStat(limit, at))];
}
