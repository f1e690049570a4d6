import { USUAL_TOKENIZER_RATIO } from '../../src/core/tokens/tokenizers';

/** What a weight is believed to be before the fit, on the older and the newer tokenizer. */
export interface Prior {
  values: [number, number];
  /** How far the fit may usually move both together. Zero keeps the values as they are. */
  spread: number;
  /** A weight that could make some text count less than nothing is held at this or more. */
  least?: number;
}

const scaled = (old: number, spread: number, least?: number): Prior => ({
  values: [old, old * USUAL_TOKENIZER_RATIO],
  spread,
  least,
});
const stated = (old: number, newer: number): Prior => ({ values: [old, newer], spread: 0 });

/** The first match wins. The corpus has too little of other scripts to fit them. */
const PRIORS: [RegExp, Prior][] = [
  [/^text:(hangul|cjk)\.character/, stated(0.9, 1.4)],
  [/^text:(hangul|cjk)\.space/, stated(0.4, 0.4)],
  [/^text:cyrillic/, stated(0.42, 0.5)],
  [/^text:alphabet/, stated(0.75, 0.85)],
  [/^text:indic/, stated(1, 1.15)],
  [/^text:accent/, stated(0.9, 1)],
  [/^text:rare/, stated(2, 2.2)],
  [/^text:emoji/, { values: [1.3, 1.4], spread: 0.1, least: 0.5 }],
  [/^text:(symbols\.boxRepeat|signs\.repeat[35])/, scaled(0.1, 0.1, 0.01)],
  [/^text:symbols\.control/, stated(1, 1)],
  [/^text:symbols\.(typography|arrow)/, { values: [1, 1], spread: 0.1, least: 0.5 }],
  [/^text:symbols/, { values: [1.5, 1.5], spread: 0.5, least: 0.5 }],
  [/^text:(letters|capitals)\.after/, scaled(0.9, 0.3, 0.1)],
  [/^text:letters\.\w+1[03]/, scaled(0.25, 0.05, 0.1)],
  [/^text:(letters|capitals)/, scaled(0.1, 0.15, 0)],
  [/^text:gaps\.later/, scaled(0.03, 0.05, 0.01)],
  [/^text:(gaps\.space|digits\.inGroup)/, scaled(0, 0.1, 0)],
  [/^text:/, scaled(0.7, 0.4, 0)],
  [/^styles:attachment\.hook_success$/, { values: [-1, -1], spread: 0 }],
  [/^styles:attachment/, { values: [0, 0], spread: 0.2, least: -1 }],
  [/^styles:/, { values: [0, 0], spread: 0.005 }],
  [/^framing:toolUseRules/, stated(320, 400)],
  [/^framing:rendered/, stated(0, 0)],
  [/^framing:signature/, scaled(21, 3)],
  [/^framing:definition$/, scaled(600, 100, 0)],
  [/^framing:definition/, scaled(0, 300)],
  [/^framing:attachment\.hook_success$/, stated(0, 0)],
  [/^framing:attachment\.hook_/, scaled(20, 2, 0)],
  [/^framing:attachment/, scaled(30, 300, 0)],
  [/^framing:(result|call|text)\./, scaled(0, 2)],
  [/^framing:(result|call)$/, scaled(25, 10, 0)],
  [/^framing:/, scaled(0, 10)],
];

/** `name` is a section of the weights file, a colon, and a name in it. */
export const priorOf = (name: string): Prior => PRIORS.find(([pattern]) => pattern.test(name))?.[1] ?? stated(0, 0);

/** Written even when the corpus does not show them. */
export const ALWAYS = [
  'framing:toolUseRules',
  'framing:definition',
  'framing:signature',
  'styles:attachment.hook_success',
  'framing:attachment.hook_success',
  'framing:attachment.hook_success.heard',
];
