import { limitsOf } from '../cost/limits';
import { describeUsd } from '../cost/price-list';
import { formatTokens } from '../format';
import type { Translate } from '../text';
import { compactOffer } from './compacting';
import { describeBreakEven } from './describe';
import type { PricedSituation } from './priced-situation';
import type { Advice } from './types';

/** Near is the last twentieth of the limit, or the last fifth when a few typical requests would fill it. */
const NEAR = { share: 0.05, requests: 5, shareWhenFast: 0.2 };
/** From here on every request is dear, whatever this user's other conversations were like. */
const HUGE_TOKENS = 400_000;
const HUGE_REQUESTS_LEFT = 50;
/** A summary loses detail, and nearly every conversation soon reaches a size at which one would save a little. */
export const PAYBACK_TOKENS = { show: 100_000, notify: 200_000 };

function roomOf({ state, client, pricing, tokens }: PricedSituation) {
  const { compactAt, window } = limitsOf(state, client, pricing.models);
  const limit = compactAt ?? window;
  if (limit === null) return undefined;
  const roomTokens = Math.max(0, limit - tokens);
  const roomRequests = Math.floor(roomTokens / Math.max(1, state.typical.growth));
  return { limit, roomTokens, roomRequests, autoCompacts: compactAt !== null };
}

/** A size is no event: it is news for as long as the conversation is in use, which a live cache shows. */
const whileInUse = ({ cache, now, presentAt = 0, state }: PricedSituation): number =>
  cache.state === 'warm' ? now : Math.max(presentAt, state.lastEventAt ?? 0);

/** The upper bound nears the auto-compact point, or the window when auto-compaction is off. */
export function nearLimitAdvice(priced: PricedSituation): Advice<'nearLimit'> | undefined {
  const room = roomOf(priced);
  if (!room || !priced.state.requests) return undefined;
  const { limit, roomTokens, roomRequests, autoCompacts } = room;
  if (roomTokens > limit * (roomRequests <= NEAR.requests ? NEAR.shareWhenFast : NEAR.share)) return undefined;
  const compact = compactOffer('compact', priced);
  return {
    kind: 'nearLimit',
    stakeUsd: null,
    warning: true,
    dueAt: whileInUse(priced),
    facts: `${limit}`,
    tokens: priced.tokens,
    offers: [compact],
    sentences: (t) => [
      autoCompacts
        ? t('{0} tokens are left before auto-compaction.', formatTokens(roomTokens))
        : t('{0} tokens are left before the context is full.', formatTokens(roomTokens)),
      roomRequests <= 1 ? t('That is one request at most.') : t('That is about {0} requests.', roomRequests),
      t('Compact at a break in the work: {0}.', describeUsd(compact.usd, t)),
    ],
  };
}

/** Compacting would pay back within the requests that this user typically has left. */
export function paybackAdvice(priced: PricedSituation): Advice<'payback'> | undefined {
  const { state, tokens } = priced;
  const quote = priced.price({ kind: 'compact' });
  const isHuge = tokens >= HUGE_TOKENS;
  // The saving ends where the client would have compacted by itself.
  const typical = Math.min(priced.requestsLeft, roomOf(priced)?.roomRequests ?? Number.POSITIVE_INFINITY);
  const requestsLeft = Math.max(typical, isHuge ? HUGE_REQUESTS_LEFT : 0);
  const { perRequestUsd, extraUsd } = quote;
  const savedUsd = perRequestUsd === null || extraUsd === null ? null : -perRequestUsd * requestsLeft - extraUsd;
  const isLarge = tokens >= PAYBACK_TOKENS.notify;
  // Nothing can be compacted in the middle of a turn, so below a huge size the advice waits for its end.
  const isDue = isHuge || (isLarge && state.activity === 'idle');
  const weight = priced.weigh(savedUsd, isDue ? whileInUse(priced) : undefined);
  const pays = weight.warning || (savedUsd === null && isHuge);
  if (!pays || tokens < PAYBACK_TOKENS.show || !state.requests) return undefined;
  const compact = compactOffer('compact', priced);
  const [before, after] = [formatTokens(tokens), formatTokens(quote.tokens)];
  const sentences = (t: Translate) => [
    t('Compact this conversation from {0} tokens to about {1}: {2}.', before, after, describeUsd(compact.usd, t)),
    describeBreakEven(quote, t),
  ];
  return { kind: 'payback', ...weight, warning: isLarge, facts: '', tokens, offers: [compact], sentences };
}
