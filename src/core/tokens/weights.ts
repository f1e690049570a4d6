import type { Tokenizer } from '../pricing/models';
import { TEXT_FEATURES } from './scan';
import fitted from './weights.json';

/**
 * What `npm run fit` writes: for each name, its value on the older and the newer tokenizer. `text` and `framing` are
 * tokens for each occurrence, and `styles` are shares added to a text's tokens.
 */
export type WeightTable = Record<'text' | 'styles' | 'framing', Record<string, number[]>>;

export interface TokenizerWeights {
  /** In the order of `TEXT_FEATURES`. */
  text: number[];
  styles: Map<string, number>;
  framing: Map<string, number>;
}

export type Weights = Record<Tokenizer, TokenizerWeights>;

export function weightsOf({ text, styles, framing }: WeightTable): Weights {
  const column = (index: number): TokenizerWeights => {
    const mapOf = (rows: Record<string, number[]>) =>
      new Map(Object.entries(rows).map(([name, row]) => [name, row[index] ?? 0]));
    return {
      text: TEXT_FEATURES.map((name) => text[name]?.[index] ?? 0),
      styles: mapOf(styles),
      framing: mapOf(framing),
    };
  };
  return { old: column(0), new: column(1) };
}

export const FITTED_WEIGHTS = weightsOf(fitted);
