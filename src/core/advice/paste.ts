import { quote } from '../cost/quote';
import { imageTokens } from '../estimate/images';
import type { AdviceOf } from './advice';
import { pasteOdds } from './habits';
import { COMPACT_FIRST, type Scene } from './scene';

/** An image that cannot be measured is priced as the largest that the client sends. */
const LARGEST = { width: 2000, height: 2000 };

/** Images are in the prompt box, and not yet sent. */
export function pasteAdvice(scene: Scene): AdviceOf<'paste'> | undefined {
  const { state, pricing, cache, tokens, habits } = scene;
  const pasted = scene.pasted?.filter(({ at }) => at > (state.lastPromptAt ?? 0)) ?? [];
  if (!pasted.length || !state.setup) return undefined;

  const { tokenizer } = pricing.models.get(state.setup.model);
  const added = pasted.reduce((sum, { size = LARGEST }) => sum + imageTokens(size, tokenizer), 0);
  const imageBytes = pasted.reduce((sum, { bytes }) => sum + bytes, 0);
  const paste = scene.price({ kind: 'paste', tokens: added, images: pasted.length, imageBytes });
  const evicts = paste.rewriteTokens > cache.rewriteTokens;
  const odds = cache.state === 'cold' ? 'cold' : evicts ? 'eviction' : pasteOdds(habits?.pastes, state.pastes);
  const isCertain = typeof odds === 'string';
  const rewrite = isCertain ? paste : quote(state, { kind: 'sendAfterExpiry' }, pricing);

  // A certain eviction is already part of the paste's own price.
  const rewriteShare = odds === 'cold' ? 1 : odds === 'eviction' ? 0 : odds.lost / odds.of;
  const lossUsd = odds === 'cold' ? scene.price({ kind: 'send' }).usd : rewrite.extraUsd;
  const { extraUsd, perRequestUsd } = paste;
  const expectedUsd =
    extraUsd === null || perRequestUsd === null || lossUsd === null
      ? null
      : extraUsd + perRequestUsd * scene.requestsLeft + rewriteShare * lossUsd;
  return {
    kind: 'paste',
    ...scene.weigh(expectedUsd, Math.max(...pasted.map(({ at }) => at))),
    // A second image in the same prompt does not raise the odds, so it is the same advice.
    facts: `${state.lastPromptAt} ${isCertain}`,
    tokens,
    offers: [COMPACT_FIRST],
    images: pasted.length,
    imageTokens: added,
    carryUsd: perRequestUsd,
    rewriteTokens: rewrite.rewriteTokens,
    rewriteUsd: rewrite.usd,
    odds,
  };
}
