import { describeUsd } from '../cost/price-list';
import { type Quote, quote } from '../cost/quote';
import { formatTokens, formatUsd } from '../format';
import type { Translate } from '../text';
import { imageTokens } from '../tokens/images';
import { compactOffer } from './compacting';
import { describeCompactingFirst } from './describe';
import { pasteOdds } from './habits';
import type { PricedSituation } from './priced-situation';
import type { Advice } from './types';

/** An image that cannot be measured is priced as the largest that the client sends. */
const LARGEST = { width: 2000, height: 2000 };
/** Less is a path or a few lines, which the status bar need not mention. */
const SMALLEST_TEXT_TOKENS = 1000;

/** With the figures that the guard weighs a prompt by. */
export interface PasteAdvice extends Advice<'paste'> {
  images: number;
  textTokens: number;
  /** The text and the images. */
  addedTokens: number;
  rewriteUsd: number | null;
  odds: { lost: number; of: number } | 'eviction' | 'cold';
}

function describeRisk(odds: PasteAdvice['odds'], rewrite: Quote, t: Translate): string {
  const [tokens, usd] = [formatTokens(rewrite.rewriteTokens), describeUsd(rewrite.usd, t)];
  if (odds === 'cold') return t('The cache is cold, so sending is certain to rewrite {0} tokens: {1}.', tokens, usd);
  if (odds === 'eviction')
    return t('Old images will be dropped, so sending is certain to rewrite {0} tokens: {1}.', tokens, usd);
  const { lost, of } = odds;
  return t('About {0} in {1} pastes lose the cache, which would rewrite {2} tokens: {3}.', lost, of, tokens, usd);
}

/** Text or images are in the prompt box, and not yet sent. */
export function pasteAdvice(priced: PricedSituation): PasteAdvice | undefined {
  const { state, pricing, cache, tokens, habits } = priced;
  const { tokenizer } = pricing.models.get(state.setup?.model ?? '');
  const isUnsent = ({ at }: { at: number }) => at > (state.lastPromptAt ?? 0);
  const images = priced.pasted?.filter(isUnsent) ?? [];
  const texts = priced.pastedTexts?.filter((text) => isUnsent(text) && text[tokenizer] >= SMALLEST_TEXT_TOKENS) ?? [];
  if (!images.length && !texts.length) return undefined;

  const textTokens = texts.reduce((sum, text) => sum + text[tokenizer], 0);
  const added = images.reduce((sum, { size = LARGEST }) => sum + imageTokens(size, tokenizer), textTokens);
  const imageBytes = images.reduce((sum, { bytes }) => sum + bytes, 0);
  const paste = priced.price({ kind: 'paste', tokens: added, images: images.length, imageBytes });
  const evicts = paste.rewriteTokens > cache.rewriteTokens;
  const odds = cache.state === 'cold' ? 'cold' : evicts ? 'eviction' : pasteOdds(habits?.pastes, state.pastes);
  const isCertain = typeof odds === 'string';
  // Only an image can lose a warm cache.
  const rewrite = isCertain || !images.length ? paste : quote(state, { kind: 'sendAfterExpiry' }, pricing);

  // A certain eviction is already part of the paste's own price.
  const rewriteShare = odds === 'cold' ? 1 : odds === 'eviction' ? 0 : odds.lost / odds.of;
  const lossUsd = odds === 'cold' ? priced.price({ kind: 'send' }).usd : rewrite.extraUsd;
  const { extraUsd, perRequestUsd } = paste;
  const imageCarryUsd = priced.price({ kind: 'paste', tokens: added - textTokens }).perRequestUsd;
  const expectedUsd =
    extraUsd === null || imageCarryUsd === null || lossUsd === null
      ? null
      : extraUsd + (images.length && imageCarryUsd * priced.requestsLeft + rewriteShare * lossUsd);
  // Compacting makes a rewrite cheaper, and does nothing for the paste itself.
  const compact = rewrite.rewriteTokens ? compactOffer('compactFirst', priced) : undefined;
  return {
    kind: 'paste',
    ...priced.weigh(expectedUsd, Math.max(...[...images, ...texts].map(({ at }) => at))),
    // A second image in the same prompt does not raise the odds, so it is the same advice. Twice the text is not.
    facts: `${state.lastPromptAt} ${isCertain}${textTokens ? ` ${Math.floor(Math.log2(textTokens))}` : ''}`,
    tokens,
    offers: compact ? [compact] : [],
    images: images.length,
    textTokens,
    addedTokens: added,
    rewriteUsd: rewrite.usd,
    odds,
    sentences(t) {
      const [size, usd, carry] = [formatTokens(added), describeUsd(extraUsd, t), describeUsd(perRequestUsd, t)];
      const lead = textTokens
        ? t('The paste adds up to {0} tokens: {1} to send, and {2} on each later request.', size, usd, carry)
        : images.length === 1
          ? t('The pasted image adds {0} tokens: {1}.', size, usd)
          : t('The {0} pasted images add {1} tokens: {2}.', images.length, size, usd);
      if (compact) return [lead, describeRisk(odds, rewrite, t), describeCompactingFirst(compact, t)];
      return [lead, textTokens ? t('Put it in a file instead, and Claude reads only what it needs.') : ''];
    },
    brief(t) {
      const figures = formatTokens(added) + (extraUsd === null ? '' : ` ${formatUsd(extraUsd)}`);
      return textTokens ? t('paste +{0}', figures) : t('image +{0}', figures);
    },
  };
}
