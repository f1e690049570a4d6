import { quote } from '../cost/quote';
import { withSwitch } from '../switches/unrecorded';
import { oneLine } from '../text';
import { compactOffer } from './compacting';
import { type PendingSwitch, pendingSwitch } from './pending';
import { minus, type PricedSituation } from './priced-situation';
import type { AdviceOf, Offer } from './types';

/** A typed command changes the settings just before its record is written, which may show whose it was. */
export const RECORD_LAG_MS = 700;
/** Later, the user has come from the conversation that was really switched. */
const DOUBTFUL_NEWS_MS = 15_000;

function dueAtOf(
  { state: { unrecorded, chosenAt }, now }: PricedSituation,
  change: PendingSwitch['change'],
): number | undefined {
  // `/model` can set the effort and the speed too.
  if (!unrecorded) return Math.max(chosenAt.model ?? 0, chosenAt[change] ?? 0);
  const age = now - unrecorded.at;
  return age >= RECORD_LAG_MS && (unrecorded.isCertain || age < DOUBTFUL_NEWS_MS) ? unrecorded.at : undefined;
}

/** The model, the effort or the speed was changed, and nothing sent yet. */
export function switchAdvice(priced: PricedSituation): AdviceOf<'switch'> | undefined {
  const { pricing, tokens } = priced;
  const { unrecorded, activity, lastRequestId } = priced.state;
  const isCertain = unrecorded?.isCertain ?? true;
  const state =
    unrecorded && !isCertain
      ? withSwitch(priced.state, { ...unrecorded, isCertain: true }, pricing.models)
      : priced.state;
  const pending = activity === 'idle' && pendingSwitch(state, pricing);
  if (!pending) return undefined;

  const { change, to, action, undo, before } = pending;
  const switched = quote(before, action, pricing);
  const compact = compactOffer('compactFirst', { state, pricing });
  const compactSaves = minus(switched.usd, compact.usd) ?? 0;
  const back: Offer[] = undo ? [{ id: 'switchBack', commands: [undo], usd: null }] : [];
  return {
    kind: 'switch',
    ...priced.weigh(
      switched.extraUsd === null ? null : Math.max(switched.extraUsd, compactSaves),
      dueAtOf(priced, change),
    ),
    facts: `${lastRequestId} ${change} ${to}`,
    tokens,
    offers: [...back, ...(isCertain && compactSaves > 0 ? [compact] : [])],
    change,
    to: oneLine(to, 40),
    quote: switched,
    isCertain,
  };
}
