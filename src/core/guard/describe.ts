import { describeRewriteAfter } from '../advice/describe';
import { describeUsd } from '../cost/price-list';
import type { Quote } from '../cost/quote';
import { formatTokens, formatUsd } from '../format';
import { oneLine, type Translate } from '../text';
import type { Alternative, Hold } from './hold';

/** With a longer name, a question would not fit 80 columns. */
const NAME_LENGTH = 14;

export type OptionId = 'go' | 'alternative' | 'back';

/** One line, with one price and one reason. */
export interface Question {
  text: string;
  /** The last one always backs out. */
  options: { choice: OptionId; label: string }[];
}

export function describeHold({ action, reason, quote, modelName }: Hold, t: Translate): string {
  const [tokens, name] = [formatTokens(quote.rewriteTokens), oneLine(modelName, NAME_LENGTH)];
  if (action.kind === 'switchModel') return describeRewriteAfter('model', name, quote, t);
  if (action.kind === 'changeEffort') return describeRewriteAfter('effort', action.effort, quote, t);
  if (typeof reason === 'object' && typeof reason.odds === 'object') {
    const { lost, of } = reason.odds;
    return t('About {0} in {1} images lose the cache, which costs {2}.', lost, of, describeUsd(reason.rewriteUsd, t));
  }
  const usd = describeUsd(quote.usd, t);
  if (typeof reason === 'object' || reason === 'size')
    return t('This prompt adds up to {0} tokens, so it costs {1}.', formatTokens(action.tokens), usd);
  const causes: Partial<Record<typeof reason, string>> = {
    expiry: t('The cache has expired'),
    model: t('{0} has no cache yet', name),
    effort: t('The effort has changed'),
    fast: t('Fast mode is newly on'),
    image: t('Old images will be dropped'),
  };
  return t('{0}, so {1} tokens cost {2}.', causes[reason] ?? t('The cache no longer matches'), tokens, usd);
}

const describeAlternative = (alternative: Alternative, t: Translate): string =>
  alternative.kind === 'compact'
    ? t('Compact first ({0} in all)', formatUsd(alternative.usd))
    : t('Switch back to {0}', oneLine(alternative.modelName, NAME_LENGTH));

export function questionOf(hold: Hold, t: Translate): Question {
  const { action, alternative } = hold;
  const [ask, go, back] = {
    paste: [t('Send it?'), t('Send'), t('Keep editing')],
    switchModel: [t('Switch?'), t('Switch'), t('Keep the model')],
    changeEffort: [t('Change?'), t('Change'), t('Keep the effort')],
  }[action.kind] as [string, string, string];
  return {
    text: `${describeHold(hold, t)} ${ask}`,
    options: [
      { choice: 'go', label: go },
      ...(alternative ? [{ choice: 'alternative' as const, label: describeAlternative(alternative, t) }] : []),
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
