import type { Tokenizer } from '../pricing/models';

/** Tokens on the newer tokenizer for each token on the older, for a usual mix of code and prose. */
export const USUAL_TOKENIZER_RATIO = 1.33;

export function convertTokens(tokens: number, from: Tokenizer, to: Tokenizer, ratio = USUAL_TOKENIZER_RATIO): number {
  if (from === to) return tokens;
  return Math.round(to === 'new' ? tokens * ratio : tokens / ratio);
}
