import { describeUsd } from '../cost/price-list';
import { quote } from '../cost/quote';
import { formatDuration, formatTokens } from '../format';
import { SHORT_TTL_SECONDS } from '../pricing/price';
import { clientDoes } from '../version';
import { compactOffer } from './compacting';
import { minus, type PricedSituation } from './priced-situation';
import type { Advice } from './types';

const MINUTE = 60_000;
/** The client starts 54 to 56 minutes into the hour, but only for some accounts, so the last minutes are ours. */
const IDLE_COMPACTION = { aboveTokens: 200_000, leavesMs: 3 * MINUTE };

const hasLongCache = ({ cache }: PricedSituation): boolean => (cache.ttlSeconds ?? 0) > SHORT_TTL_SECONDS;

function clientMayCompact(priced: PricedSituation): boolean {
  const { client, state, tokens } = priced;
  const isOn =
    !client.autoCompactOff && (client.idleCompaction ?? clientDoes('compactsWhenIdle', state.setup?.version));
  return isOn && hasLongCache(priced) && tokens > IDLE_COMPACTION.aboveTokens;
}

/** When a coming expiry enters the status bar, and when it is worth a notification. */
function expiryTimes(priced: PricedSituation): { showAt: number; dueAt: number; expiresAt: number } | undefined {
  const { state, expiresAt } = priced.cache;
  if (state !== 'warm' || expiresAt === null) return undefined;
  const showAt = expiresAt - (hasLongCache(priced) ? 10 * MINUTE : MINUTE);
  return { showAt, dueAt: clientMayCompact(priced) ? expiresAt - IDLE_COMPACTION.leavesMs : showAt, expiresAt };
}

export const expiringChangesAt = (priced: PricedSituation): number[] => {
  const times = expiryTimes(priced);
  return times ? [times.showAt, times.dueAt] : [];
};

/** A large warm cache is about to expire while the user is idle. */
export function expiringAdvice(priced: PricedSituation): Advice<'expiring'> | undefined {
  const { state, now, tokens, pricing } = priced;
  const times = expiryTimes(priced);
  if (!times || now < times.showAt || state.activity !== 'idle') return undefined;
  const coldUsd = priced.price({ kind: 'sendAfterExpiry' }).usd;
  // The user comes back after the expiry either way, and then the system prompt and tools are written again too.
  const afterExpiry = { ...pricing, now: times.expiresAt + 1 };
  const baseRewrite = minus(quote(state, { kind: 'clear' }, afterExpiry).usd, priced.price({ kind: 'clear' }).usd);
  const compactNow = priced.price({ kind: 'compact' }).usd;
  const compactUsd = compactNow === null ? null : compactNow + (baseRewrite ?? 0);
  const weight = priced.weigh(minus(coldUsd, compactUsd), now >= times.dueAt ? now : undefined);
  if (!weight.warning) return undefined;
  return {
    kind: 'expiring',
    ...weight,
    // Every pause would repeat it, so only a change of size is news.
    facts: '',
    tokens,
    offers: [{ ...compactOffer('compact', priced), usd: compactUsd }],
    sentences: (t) => [
      t('The cache of {0} tokens expires in {1}.', formatTokens(tokens), formatDuration(times.expiresAt - now)),
      t('Compacting now costs {0}, and resuming cold {1}.', describeUsd(compactUsd, t), describeUsd(coldUsd, t)),
      clientMayCompact(priced) ? t('Claude Code may compact by itself when idle, but has not yet.') : '',
    ],
  };
}

/** The conversation is cold. That is worth a notification once the user is back at it. */
export function coldAdvice(priced: PricedSituation): Advice<'cold'> | undefined {
  const { state, cache, tokens, now } = priced;
  const last = state.caches.at(-1);
  if (cache.state !== 'cold' || !last) return undefined;
  const expiredAt = last.startedAt + last.ttlSeconds * 1000;
  const upgradedAt = cache.cause === 'upgrade' ? state.lastEventAt : undefined;
  const coldSince = now > expiredAt ? expiredAt : upgradedAt;
  // A prompt after the expiry has been paid for. A turn that stopped before it, at a question or a crash, has not.
  if (coldSince === undefined || (state.activity === 'working' && (state.lastEventAt ?? 0) >= coldSince)) {
    return undefined;
  }
  const sendUsd = priced.price({ kind: 'send' }).usd;
  const clearUsd = priced.price({ kind: 'clear' }).usd;
  const { model, effort } = state.setup ?? last;
  // A switch shows the user to be back, as `/exit` would not.
  const switchedAt = state.unrecorded?.at ?? state.lastEventAt;
  const typedAt = model !== last.model || effort !== last.effort ? switchedAt : undefined;
  const presentAt = Math.max(priced.presentAt ?? 0, typedAt ?? 0);
  const weight = priced.weigh(minus(sendUsd, clearUsd), presentAt >= coldSince ? presentAt : undefined);
  if (!weight.warning) return undefined;
  const compact = compactOffer('compact', priced);
  return {
    kind: 'cold',
    ...weight,
    // On the short tier every pause would repeat it, so there only a change of size is news.
    facts: hasLongCache(priced) ? `${state.lastRequestId} ${model}` : model,
    tokens,
    offers: [compact, { id: 'clear', commands: [{ name: 'clear' }], usd: clearUsd }],
    sentences: (t) => [
      t('The cache is cold: the next send costs {0} for {1} tokens.', describeUsd(sendUsd, t), formatTokens(tokens)),
      t('Compacting first: {0}.', describeUsd(compact.usd, t)),
      t('A fresh start: {0}.', describeUsd(clearUsd, t)),
    ],
  };
}
