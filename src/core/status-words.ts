import type { CacheOutlook, ColdCause } from './cost/cache';
import { describeLimitSource } from './cost/limits';
import { describeUsd } from './cost/price-list';
import { formatCount, formatDuration, formatPercent, formatTokens, formatUsd } from './format';
import type { SessionCost } from './pricing/ledger';
import type { Status } from './status';
import type { Translate } from './text';

/** `~164k 41%`. The tilde marks an estimated part. */
export function describeSize({ tokens, estimated, compactWindow }: Status['context']): string {
  const size = (estimated ? '~' : '') + formatTokens(tokens);
  return compactWindow ? `${size} ${formatPercent(tokens / compactWindow)}` : size;
}

/** `~164k 41% · warm 42m`, or `412k 82% · cold $3.30`. */
export function describeGauge({ context, cache, next }: Status, now: number, t: Translate): string {
  const parts = [describeSize(context)];
  if (cache.state === 'warm') parts.push(t('warm {0}', formatDuration((cache.expiresAt ?? now) - now)));
  if (cache.state === 'cold') parts.push(next.usd === null ? t('cold') : t('cold {0}', formatUsd(next.usd)));
  if (next.usd === null) parts.push(t('price unknown'));
  return parts.join(' · ');
}

function describeContext({ tokens, exact, estimated, upper }: Status['context'], t: Translate): string {
  if (!estimated) return t('{0} tokens, exact', formatCount(tokens));
  return t(
    '{0} tokens: {1} exact + {2} estimated (at most {3})',
    ...[tokens, exact, estimated, upper].map(formatCount),
  );
}

export function describeRoom({ upper, compactAt, compactWindow, source }: Status['context'], t: Translate): string {
  const why = describeLimitSource(source, t);
  if (compactAt !== null) {
    return t(
      '{0} before auto-compaction at {1} ({2})',
      formatTokens(Math.max(0, compactAt - upper)),
      formatTokens(compactAt),
      why,
    );
  }
  return compactWindow
    ? t('{0} before the window is full ({1})', formatTokens(Math.max(0, compactWindow - upper)), why)
    : why;
}

function describeColdCause(cause: ColdCause | undefined, t: Translate): string {
  const causes: Record<ColdCause, string> = {
    expiry: t('it has expired'),
    model: t('the model changed'),
    effort: t('the effort changed'),
    fast: t('fast mode was turned on'),
    upgrade: t('Claude Code was upgraded'),
    tools: t('the tools or system prompt changed'),
    system: t('the system prompt changed'),
    image: t('old images will be dropped'),
    history: t('earlier messages changed'),
  };
  return causes[cause ?? 'history'];
}

function describeCache(
  { state, expiresAt, ttlSeconds, rewriteTokens, cause }: CacheOutlook,
  now: number,
  t: Translate,
): string {
  if (state === 'unknown') return t('unknown');
  if (state === 'cold')
    return t(
      'cold: {0}, so the next send rewrites {1} tokens',
      describeColdCause(cause, t),
      formatTokens(rewriteTokens),
    );
  return t('warm for {0} of {1}', formatDuration((expiresAt ?? now) - now), formatDuration((ttlSeconds ?? 0) * 1000));
}

export function describeCost(cost: SessionCost, t: Translate): string {
  const usd = describeUsd(cost.usd, t);
  const parts = [
    cost.requests === 1 ? t('{0} in 1 request', usd) : t('{0} in {1} requests', usd, formatCount(cost.requests)),
  ];
  if (cost.usd !== null && cost.unpricedRequests)
    parts.push(t('{0} of them with price unknown', formatCount(cost.unpricedRequests)));
  if (cost.notItemisedUsd) parts.push(t('{0} more not itemised', formatUsd(cost.notItemisedUsd)));
  if (cost.inputEquivalentTokens)
    parts.push(t('{0} input-equivalent tokens', formatTokens(cost.inputEquivalentTokens)));
  return parts.join(' · ');
}

/** The gauge's facts as pairs of label and sentence. */
export function describeStatus({ context, cache, cost }: Status, now: number, t: Translate) {
  return {
    context: [t('Context'), describeContext(context, t)],
    room: [t('Room'), describeRoom(context, t)],
    cache: [t('Cache'), describeCache(cache, now, t)],
    cost: [t('Cost'), describeCost(cost, t)],
  } satisfies Record<string, [string, string]>;
}
