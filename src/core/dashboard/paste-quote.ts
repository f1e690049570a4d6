import type { ThreadState } from '../context/state';
import type { Limits } from '../cost/limits';
import { type Pricing, quote } from '../cost/quote';
import type { Tokenizer } from '../pricing/models';
import type { Estimate } from '../tokens/measure';
import type { PasteQuote } from './host-messages';

/** A paste without its content. It is counted for both tokenizers, since the model can change while it is on show. */
export interface PasteSize extends Record<Tokenizer, Estimate> {
  images: number;
  imageBytes: number;
}

export function quotePaste(state: ThreadState, size: PasteSize, limits: Limits, pricing: Pricing): PasteQuote {
  const { images, imageBytes } = size;
  const { tokens, upper } = size[pricing.models.get(state.setup?.model ?? '').tokenizer];
  const passes = (limit: 'window' | 'compactAt') => state.context.upper + upper > (limits[limit] ?? Infinity);
  return {
    ...quote(state, { kind: 'paste', tokens, images, imageBytes }, pricing),
    addedTokens: tokens,
    overflows: (['window', 'compactAt'] as const).find(passes),
  };
}
