import type { PricedSituation } from './priced-situation';
import type { AdviceOf } from './types';

export const MISS_STANDS_MS = 5 * 60_000;
/** Its money is spent, and the next miss may never come, so a notification needs more than the usual stake. */
const STAKE_MULTIPLE = 2;

/** A costly miss just happened. */
export function missAdvice(priced: PricedSituation): AdviceOf<'miss'> | undefined {
  const { state, now, tokens } = priced;
  const miss = state.lastMiss;
  // Writing a compacted context is the known price of the advice that the user took.
  if (!miss || miss.cause === 'compaction' || now >= miss.time + MISS_STANDS_MS) return undefined;
  const isDue = (miss.extraUsd ?? 0) >= priced.thresholdUsd * STAKE_MULTIPLE;
  const weight = priced.weigh(miss.extraUsd, isDue ? miss.time : undefined);
  if (!weight.warning) return undefined;
  // The lesson of a cause is the same each time, until the conversation's size makes it dearer.
  return { kind: 'miss', ...weight, facts: miss.cause, tokens, offers: [{ id: 'details' }], miss };
}
