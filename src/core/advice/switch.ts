import { describeUsd } from '../cost/price-list';
import { type Quote, quote } from '../cost/quote';
import { formatTokens } from '../format';
import { withSwitch } from '../switches/unrecorded';
import { oneLine, type Translate } from '../text';
import { compactOffer } from './compacting';
import { describeBreakEven, describeCompactingFirst, describeRewriteAfter } from './describe';
import { type PendingSwitch, pendingSwitch } from './pending';
import { minus, type PricedSituation } from './priced-situation';
import type { Advice, Offer } from './types';

/** A typed command changes the settings just before its record is written, which may show whose it was. */
const RECORD_LAG_MS = 700;
/** Later, the user has come from the conversation that was really switched. */
const UNCERTAIN_NEWS_MS = 15_000;

function dueAtOf(
  { state: { unrecorded, chosenAt }, now }: PricedSituation,
  change: PendingSwitch['change'],
): number | undefined {
  // `/model` can set the effort and the speed too.
  if (!unrecorded) return Math.max(chosenAt.model ?? 0, chosenAt[change] ?? 0);
  const age = now - unrecorded.at;
  return age >= RECORD_LAG_MS && (unrecorded.isCertain || age < UNCERTAIN_NEWS_MS) ? unrecorded.at : undefined;
}

export const switchChangesAt = ({ state: { unrecorded } }: PricedSituation): number[] =>
  unrecorded ? [unrecorded.at + RECORD_LAG_MS] : [];

/** For a switch that may have been made in another conversation. */
function describeIfSwitched(change: PendingSwitch['change'], to: string, switched: Quote, t: Translate): string {
  const [tokens, usd] = [formatTokens(switched.rewriteTokens), describeUsd(switched.usd, t)];
  return change === 'model'
    ? t('If you switched this conversation to {0}, the next send rewrites {1} tokens: {2}.', to, tokens, usd)
    : t('If you set this conversation to {0} effort, the next send rewrites {1} tokens: {2}.', to, tokens, usd);
}

/** The model, the effort or the speed was changed, and nothing sent yet. */
export function switchAdvice(priced: PricedSituation): Advice<'switch'> | undefined {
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
  const compactFirst = isCertain && compactSaves > 0 ? compact : undefined;
  const stakeUsd = switched.extraUsd === null ? null : Math.max(switched.extraUsd, compactSaves);
  const weight = priced.weigh(stakeUsd, dueAtOf(priced, change));
  const name = oneLine(to, 40);
  return {
    kind: 'switch',
    ...weight,
    facts: `${lastRequestId} ${change} ${to}`,
    tokens,
    offers: compactFirst ? [...back, compactFirst] : back,
    sentences: (t) =>
      isCertain
        ? [
            describeRewriteAfter(change, name, switched, t),
            describeBreakEven(switched, t),
            describeCompactingFirst(compactFirst, t),
          ]
        : [describeIfSwitched(change, name, switched, t)],
    brief: !isCertain && weight.warning ? (t) => t('{0} if switched', describeUsd(switched.usd, t)) : undefined,
  };
}
