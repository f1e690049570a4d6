import * as v from 'valibot';
import { describeUsd } from '../cost/price-list';
import { formatTokens } from '../format';
import { oneLine, type Translate } from '../text';
import { count, fileOf, shortText, time } from './files';

/** Long enough for most turns to end, and short enough that the user still remembers the click. */
export const REQUEST_LASTS_MS = 10 * 60_000;

/** The editor writes one for each click. Whoever deletes the file owns the request, so it is used once. */
export const requestSchema = fileOf({
  id: shortText,
  at: time,
  /** The price that the button named. */
  agreedUsd: v.nullish(count),
});
export type CompactionRequest = v.InferOutput<typeof requestSchema>;

const outcomeSchema = v.variant('kind', [
  v.object({ kind: v.literal('compacted'), tokensBefore: v.optional(count) }),
  v.object({ kind: v.literal('failed'), reason: v.optional(shortText) }),
  v.object({ kind: v.literal('dearer'), usd: v.nullable(count) }),
  v.object({ kind: v.picklist(['expired', 'cancelled', 'gone']) }),
]);
export type CompactionOutcome = v.InferOutput<typeof outcomeSchema>;

export const resultSchema = fileOf({ id: shortText, outcome: outcomeSchema });

export const hasExpired = ({ at }: CompactionRequest, now: number): boolean => now < at || now - at > REQUEST_LASTS_MS;

export function describeCompaction(outcome: CompactionOutcome, t: Translate): string {
  switch (outcome.kind) {
    case 'compacted':
      return outcome.tokensBefore
        ? t('Compacted the conversation from {0} tokens.', formatTokens(outcome.tokensBefore))
        : t('Compacted the conversation.');
    case 'failed':
      return `${t('Claude Code did not compact the conversation.')} ${oneLine(outcome.reason ?? '', 200)}`.trim();
    case 'dearer':
      return t('Not compacted: the price has risen to {0}.', describeUsd(outcome.usd, t));
    case 'expired':
      return t('Not compacted: Claude Code stayed busy, and the request has expired.');
    case 'cancelled':
      return t('Not compacted: the request was cancelled.');
    case 'gone':
      return t('Claude Code has left this conversation, or the guard has stopped.');
  }
}
