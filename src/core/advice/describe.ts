import { describeUsd } from '../cost/price-list';
import type { Quote } from '../cost/quote';
import { formatTokens, formatUsd } from '../format';
import type { Translate } from '../text';
import type { PendingSwitch } from './pending';
import type { Advice, CommandOffer, OfferId } from './types';

export function describeBreakEven({ breakEvenRequests: requests, perRequestUsd }: Quote, t: Translate): string {
  if (perRequestUsd === null) return '';
  if (requests === null) return t('It never pays back.');
  const saving = formatUsd(-perRequestUsd);
  return requests <= 1
    ? t('It saves {0} a request and pays back at once.', saving)
    : t('It saves {0} a request and pays back in {1} requests.', saving, requests);
}

export const describeCompactingFirst = (offer: CommandOffer | undefined, t: Translate): string =>
  offer && offer.usd !== null ? t('Compacting first: {0}.', formatUsd(offer.usd)) : '';

export function describeRewriteAfter(change: PendingSwitch['change'], to: string, quote: Quote, t: Translate): string {
  const [tokens, usd] = [formatTokens(quote.rewriteTokens), describeUsd(quote.usd, t)];
  if (change === 'fast') return t('In fast mode, the next send rewrites {0} tokens: {1}.', tokens, usd);
  return change === 'model'
    ? t('On {0}, the next send rewrites {1} tokens: {2}.', to, tokens, usd)
    : t('At {0} effort, the next send rewrites {1} tokens: {2}.', to, tokens, usd);
}

/** Plain text. It can hold a model's name from the transcript, so escape it for Markdown or HTML. */
export const describeAdvice = (advice: Advice, t: Translate): string => advice.sentences(t).filter(Boolean).join(' ');

export function describeOffer(id: OfferId, t: Translate): string {
  const names: Record<OfferId, string> = {
    compact: t('Compact'),
    compactFirst: t('Compact First'),
    clear: t('Clear'),
    switchBack: t('Switch Back'),
    details: t('Details'),
  };
  return names[id];
}
