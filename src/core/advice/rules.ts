import { coldAdvice, expiringAdvice, expiryTimes } from './expiry';
import { MISS_STANDS_MS, missAdvice } from './miss';
import { pasteAdvice } from './paste';
import { withPrices } from './priced-situation';
import { nearLimitAdvice, paybackAdvice } from './size';
import { largeSubagents, subagentsAdvice } from './subagents';
import { RECORD_LAG_MS, switchAdvice } from './switch';
import type { Advice, Situation } from './types';

/** The advice that stands now, most pressing first. `quiet.ts` decides which of it is spoken. */
export function adviceFor(situation: Situation): Advice[] {
  const priced = withPrices(situation);
  const switched = switchAdvice(priced);
  const cold = coldAdvice(priced);
  // These two already price compacting, on a cache whose state would make the payback's figures mislead.
  const payback = switched?.warning || cold ? undefined : paybackAdvice(priced);
  return [
    switched,
    pasteAdvice(priced),
    cold,
    expiringAdvice(priced),
    nearLimitAdvice(priced),
    payback,
    missAdvice(priced),
    subagentsAdvice(priced),
  ].filter((advice) => advice !== undefined);
}

/** The next time at which the clock alone can change the advice. */
export function nextChangeAt(situation: Situation): number | undefined {
  const priced = withPrices(situation);
  const { caches, lastMiss, unrecorded } = priced.state;
  const expiry = expiryTimes(priced);
  const times = [
    ...(expiry ? [expiry.showAt, expiry.dueAt] : []),
    ...caches.map(({ startedAt, ttlSeconds }) => startedAt + ttlSeconds * 1000 + 1),
    ...largeSubagents(priced).map(({ cache }) => (cache.expiresAt ?? 0) + 1),
    ...(unrecorded ? [unrecorded.at + RECORD_LAG_MS] : []),
    ...(lastMiss ? [lastMiss.time + MISS_STANDS_MS] : []),
  ].filter((time) => time > priced.now);
  return times.length ? Math.min(...times) : undefined;
}
