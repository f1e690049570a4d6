import type { MissCause } from '../context/types';
import { describeMiss, describeMissRemedy } from '../cost/miss-words';
import type { PricedSituation } from './priced-situation';
import type { Advice, AdviceKind } from './types';

const MISS_STANDS_MS = 5 * 60_000;
/** Its money is spent, and the next miss may never come, so a notification needs more than the usual stake. */
const STAKE_MULTIPLE = 2;
const FOREWARNED_BY: Partial<Record<MissCause, AdviceKind[]>> = {
  expiry: ['cold'],
  upgrade: ['cold'],
  model: ['switch', 'cold'],
  effort: ['switch'],
  fast: ['switch'],
  image: ['paste'],
};

export const missChangesAt = ({ state: { lastMiss } }: PricedSituation): number[] =>
  lastMiss ? [lastMiss.time + MISS_STANDS_MS] : [];

/** A costly miss just happened. */
export function missAdvice(priced: PricedSituation): Advice<'miss'> | undefined {
  const { state, now, tokens } = priced;
  const miss = state.lastMiss;
  // Writing a compacted context is the known price of the advice that the user took.
  if (!miss || miss.cause === 'compaction' || now >= miss.time + MISS_STANDS_MS) return undefined;
  const isDue = (miss.extraUsd ?? 0) >= priced.thresholdUsd * STAKE_MULTIPLE;
  const weight = priced.weigh(miss.extraUsd, isDue ? miss.time : undefined);
  if (!weight.warning) return undefined;
  return {
    kind: 'miss',
    ...weight,
    // The remedy for a cause is the same each time, until the conversation's size makes the miss dearer.
    facts: miss.cause,
    tokens,
    offers: [{ id: 'details', view: 'misses' }],
    forewarnedBy: FOREWARNED_BY[miss.cause],
    sentences: (t) => [
      describeMiss(miss, t),
      describeMissRemedy(miss.cause, t) || t('The smaller the context, the less a miss costs.'),
    ],
  };
}
