import type { Advice, Situation } from './advice';
import { coldAdvice, expiringAdvice, expiryTimes } from './expiry';
import { MISS_STANDS_MS, missAdvice } from './miss';
import { pasteAdvice } from './paste';
import { sceneOf } from './scene';
import { nearLimitAdvice, paybackAdvice } from './size';
import { largeSubagents, subagentsAdvice } from './subagents';
import { RECORD_LAG_MS, switchAdvice } from './switch';

/** The advice that stands now, most pressing first. `quiet.ts` decides which of it is spoken. */
export function adviceFor(situation: Situation): Advice[] {
  const scene = sceneOf(situation);
  const switched = switchAdvice(scene);
  const cold = coldAdvice(scene);
  // These two already price compacting, on a cache whose state would make the payback's figures mislead.
  const payback = switched?.warning || cold ? undefined : paybackAdvice(scene);
  return [
    switched,
    pasteAdvice(scene),
    cold,
    expiringAdvice(scene),
    nearLimitAdvice(scene),
    payback,
    missAdvice(scene),
    subagentsAdvice(scene),
  ].filter((advice) => advice !== undefined);
}

/** The next time at which the clock alone can change the advice. */
export function nextChangeAt(situation: Situation): number | undefined {
  const scene = sceneOf(situation);
  const { caches, lastMiss, unrecorded } = scene.state;
  const expiry = expiryTimes(scene);
  const times = [
    ...(expiry ? [expiry.showAt, expiry.dueAt] : []),
    ...caches.map(({ startedAt, ttlSeconds }) => startedAt + ttlSeconds * 1000 + 1),
    ...largeSubagents(scene).map(({ cache }) => (cache.expiresAt ?? 0) + 1),
    ...(unrecorded ? [unrecorded.at + RECORD_LAG_MS] : []),
    ...(lastMiss ? [lastMiss.time + MISS_STANDS_MS] : []),
  ].filter((time) => time > scene.now);
  return times.length ? Math.min(...times) : undefined;
}
