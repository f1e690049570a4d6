import { quote } from '../cost/quote';
import { imageTokens } from '../tokens/images';
import { compactOffer } from './compacting';
import { pasteOdds } from './habits';
import type { PricedSituation } from './priced-situation';
import type { AdviceOf } from './types';

/** An image that cannot be measured is priced as the largest that the client sends. */
const LARGEST = { width: 2000, height: 2000 };
/** Less is a path or a few lines, which the status bar need not mention. */
const SMALLEST_TEXT_TOKENS = 1000;

/** Text or images are in the prompt box, and not yet sent. */
export function pasteAdvice(priced: PricedSituation): AdviceOf<'paste'> | undefined {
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
  return {
    kind: 'paste',
    ...priced.weigh(expectedUsd, Math.max(...[...images, ...texts].map(({ at }) => at))),
    // A second image in the same prompt does not raise the odds, so it is the same advice. Twice the text is not.
    facts: `${state.lastPromptAt} ${isCertain}${textTokens ? ` ${Math.floor(Math.log2(textTokens))}` : ''}`,
    tokens,
    // Compacting makes a rewrite cheaper, and does nothing for the paste itself.
    offers: rewrite.rewriteTokens ? [compactOffer('compactFirst', priced)] : [],
    images: images.length,
    textTokens,
    addedTokens: added,
    addUsd: extraUsd,
    carryUsd: perRequestUsd,
    rewriteTokens: rewrite.rewriteTokens,
    rewriteUsd: rewrite.usd,
    odds,
  };
}
