import { describeAdvice, describeBreakEven } from '../advice/describe';
import type { ColdCause } from '../cost/cache';
import { describeUsd } from '../cost/price-list';
import type { Quote } from '../cost/quote';
import { formatDuration, formatTokens, formatUsd } from '../format';
import { oneLine, type Translate } from '../text';
import type { Hold } from './hold';

export type Choice = 'go' | 'compact' | 'back';

export interface Question {
  text: string;
  /** The last one always backs out. */
  options: { choice: Choice; label: string }[];
}

function describeRewrite(cause: ColdCause, { quote, modelName }: Hold, t: Translate): string {
  const tokens = formatTokens(quote.rewriteTokens);
  if (cause === 'expiry') return t('The cache has expired, so {0} tokens are written again.', tokens);
  if (cause === 'model')
    return t('{0} has no cache of this conversation, so {1} tokens are written again.', oneLine(modelName), tokens);
  if (cause === 'effort') return t('The effort has changed, so {0} tokens are written again.', tokens);
  if (cause === 'fast') return t('Fast mode is newly on, so {0} tokens are written again.', tokens);
  return t('The cache no longer matches, so {0} tokens are written again.', tokens);
}

function describeCost(hold: Hold, t: Translate): string[] {
  const { action, quote, cause, pasted, images } = hold;
  const [tokens, usd] = [formatTokens(quote.rewriteTokens), describeUsd(quote.usd, t)];
  if (action.kind === 'switchModel') {
    return [
      t('On {0}, the next send rewrites {1} tokens: {2}.', oneLine(hold.modelName), tokens, usd),
      describeBreakEven(quote, t),
    ];
  }
  if (action.kind === 'changeEffort')
    return [t('At {0} effort, the next send rewrites {1} tokens: {2}.', action.effort, tokens, usd)];
  return [
    t('Sending this costs about {0}.', usd),
    cause ? describeRewrite(cause, hold, t) : '',
    pasted
      ? t(
          'The prompt adds up to {0} tokens, {1} on each later request.',
          formatTokens(pasted.tokens),
          describeUsd(pasted.carryUsd, t),
        )
      : '',
    // A cold cache has been spoken of above, or agreed to before.
    images ? describeAdvice(images.odds === 'cold' ? { ...images, rewriteTokens: 0 } : images, t) : '',
  ];
}

function describeCompacting({ quote, compact }: Hold, t: Translate): string {
  if (!compact?.usd || quote.usd === null) return '';
  const usd = formatUsd(compact.usd);
  if (compact.usd < quote.usd) return t('Compacting first is cheaper: {0} in all.', usd);
  const saving = -(compact.perRequestUsd ?? 0);
  return saving > 0 ? t('Compacting first costs {0} in all, and saves {1} a request.', usd, formatUsd(saving)) : '';
}

/** The price and the better choice, as one line of plain text. */
export function describeHold(hold: Hold, t: Translate): string {
  const better = hold.pasted
    ? t('It is cheaper to save a long text as a file, and let Claude read what it needs.')
    : '';
  return [...describeCost(hold, t), better, describeCompacting(hold, t)].filter(Boolean).join(' ');
}

export function questionOf(hold: Hold, waitMs: number, t: Translate): Question {
  const [ask, go, back] = {
    paste: [t('Send it?'), t('Send'), t('Keep editing')],
    switchModel: [t('Switch the model?'), t('Switch'), t('Keep the model')],
    changeEffort: [t('Change the effort?'), t('Change'), t('Keep the effort')],
  }[hold.action.kind] as [string, string, string];
  return {
    text: [describeHold(hold, t), t('With no answer in {0}, it goes ahead.', formatDuration(waitMs)), ask].join(' '),
    options: [
      { choice: 'go', label: go },
      ...(hold.compact ? [{ choice: 'compact' as const, label: t('Compact first') }] : []),
      { choice: 'back', label: back },
    ],
  };
}

export const describeWake = ({ rewriteTokens, usd }: Quote, t: Translate): string =>
  t(
    'Waking a cold subagent rewrites {0} tokens: {1}. A new subagent starts small.',
    formatTokens(rewriteTokens),
    describeUsd(usd, t),
  );
