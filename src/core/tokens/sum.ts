import type { Tokenizer } from '../pricing/models';
import type { Measure } from './measure';
import { countAt, type FeatureCounts, TEXT_FEATURES } from './scan';
import { FITTED_WEIGHTS, type Weights } from './weights';

/** How one conversation differs from the fitted model, as plain data. */
export interface Calibration {
  /** It says nothing of the other tokenizer. */
  tokenizer: Tokenizer;
  /** Tokens to add for each unit of a factor. */
  corrections: Record<string, number>;
  /** Those of `SCRIPTS` that it has seen enough of. */
  scripts: string[];
  /** The tokens by which the worst of the recent steps still exceeded their corrected estimates. */
  surprise: number;
}

const FAMILY_OF = TEXT_FEATURES.map((name) => `family:${name.slice(0, name.indexOf('.'))}`);
const FAMILIES = [...new Set(FAMILY_OF)];
const FAMILY_INDEX = FAMILY_OF.map((family) => FAMILIES.indexOf(family));
/** Families whose weights are stated priors, which the corpus is too English to fit. */
export const SCRIPTS = ['hangul', 'cjk', 'cyrillic', 'alphabet', 'indic', 'accent', 'rare'].map(
  (name) => `family:${name}`,
);

const IS_SCRIPT = FAMILIES.map((family) => SCRIPTS.includes(family));

/** The upper bound's margin, as a share of each factor's tokens. */
const MARGIN = { text: 0.12, media: 0.05, roughMedia: 0.5, unseenScript: 0.5, seenScript: 0.1 };

/** An attachment of a type that the fit never met still has a reminder's tags and a sentence around its text. */
const unseenFraming = (name: string): number => (name.startsWith('attachment.') ? 30 : 0);

const byFamily = new Float64Array(FAMILIES.length);

/** Some content on one tokenizer: its tokens by the fitted weights, and the factors by which a conversation corrects them. */
export class Sum {
  fitted = 0;
  /** The count of each kind of framing, and the tokens of each family. `text` and the styles leave out other scripts. */
  readonly factors = new Map<string, number>();

  constructor(
    readonly tokenizer: Tokenizer,
    private readonly weights: Weights = FITTED_WEIGHTS,
  ) {}

  add({ text, style, framing, media, rough }: Measure): this {
    const weights = this.weights[this.tokenizer];
    if (text) this.addText(text, style);
    for (const [name, count] of Object.entries(framing ?? {})) {
      this.count(`framing:${name}`, count, weights.framing.get(name) ?? unseenFraming(name));
    }
    if (media) this.count(rough ? 'roughMedia' : 'media', media[this.tokenizer], 1);
    return this;
  }

  count(factor: string, amount: number, tokensEach = 0): this {
    if (amount) this.factors.set(factor, this.of(factor) + amount);
    this.fitted += amount * tokensEach;
    return this;
  }

  copy(): Sum {
    const copy = new Sum(this.tokenizer, this.weights);
    copy.fitted = this.fitted;
    for (const [factor, amount] of this.factors) copy.factors.set(factor, amount);
    return copy;
  }

  of(factor: string): number {
    return this.factors.get(factor) ?? 0;
  }

  get inScripts(): number {
    return SCRIPTS.reduce((total, script) => total + this.of(script), 0);
  }

  /** What the calibration adds to the fitted count. */
  correction(calibration: Calibration | undefined): number {
    if (calibration?.tokenizer !== this.tokenizer) return 0;
    let tokens = 0;
    for (const [factor, amount] of this.factors) tokens += amount * (calibration.corrections[factor] ?? 0);
    return tokens;
  }

  tokens(calibration?: Calibration): number {
    return Math.max(0, this.fitted / 4, this.fitted + this.correction(calibration));
  }

  private addText(counts: FeatureCounts, style = ''): void {
    const { text, styles } = this.weights[this.tokenizer];
    byFamily.fill(0);
    let tokens = 0;
    for (let index = 0; index < TEXT_FEATURES.length; index++) {
      const part = countAt(counts, index) * (text[index] as number);
      (byFamily[FAMILY_INDEX[index] as number] as number) += part;
      tokens += part;
    }
    const share = Math.max(0, 1 + (styles.get(style) ?? 0));
    this.fitted += tokens * share;
    let common = 0;
    for (let index = 0; index < FAMILIES.length; index++) {
      const part = byFamily[index] as number;
      this.count(FAMILIES[index] as string, part * share);
      if (!IS_SCRIPT[index]) common += part;
    }
    this.count('text', common * share);
    this.count(`style:${style}`, common);
  }
}

export const sumMeasures = (measures: Measure[], tokenizer: Tokenizer, weights: Weights): Sum =>
  measures.reduce((sum, measure) => sum.add(measure), new Sum(tokenizer, weights));

/** How far above its estimate some content can be. */
export function marginOf(sum: Sum, calibration: Calibration | undefined): number {
  const seen = calibration?.tokenizer === sum.tokenizer ? calibration.scripts : [];
  const scripts = SCRIPTS.map(
    (script) => sum.of(script) * (seen.includes(script) ? MARGIN.seenScript : MARGIN.unseenScript),
  );
  const media = sum.of('media') * MARGIN.media + sum.of('roughMedia') * MARGIN.roughMedia;
  return scripts.reduce((total, part) => total + part, sum.tokens(calibration) * MARGIN.text + media);
}
