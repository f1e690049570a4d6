import { SCRIPTS, type Sum } from '../tokens/sum';

/** Some content, and the tokens that the API counted for it. */
export interface Observation {
  sum: Sum;
  actual: number;
  /** How many requests ago. */
  age: number;
}

/** How far a conversation usually is from the fit: tokens for framing, and otherwise a share. The first match wins. */
const USUAL_SPREADS: [prefix: string, spread: number][] = [
  ...SCRIPTS.map((script): [string, number] => [script, 0.3]),
  ['family:', 0.015],
  ['text', 0.02],
  ['style:attachment.', 0.3],
  ['style:', 0.025],
  ['framing:attachment.', 30],
  ['framing:definition', 300],
  ['framing:signature', 0.5],
  ['framing:turn', 10],
  ['framing:rendered', 8],
  ['framing:', 3],
  ['reminder', 60],
  ['media', 0.05],
];
/** For what is little more than a guess: a PDF's pages, and whether thinking is dropped. */
const WIDE_SPREAD = 0.5;

/** Where a hook that leaves no record can add its text. */
const HOOKED = /^framing:(message|turn|result|attachment|rendered)/;
const HOOK_SHARE = 0.3;
const STRAY_SCRIPT_SHARE = 0.1;
const LATEST_OBSERVATIONS = 5;
/** Less text than this says little about the tokenizer. */
export const TELLING_TOKENS = 100;

/** The error that is left when the model is right. */
export function noiseOf(sum: Sum): number {
  const guessed = sum.of('roughMedia') - sum.of('droppedThinking');
  return 4 + 0.015 * (sum.of('text') + sum.inScripts + sum.of('media')) + sum.of('framing:signature') + 0.1 * guessed;
}

/** The error for each unit of a factor that the latest observations with `least` of it agree on, but for one of five. */
function agreedError(observations: Observation[], factor: string, least: number): number {
  const errors: number[] = [];
  for (const { sum, actual } of observations) {
    if (sum.of(factor) >= least && errors.push((actual - sum.fitted) / sum.of(factor)) === LATEST_OBSERVATIONS) break;
  }
  if (errors.length < 2) return 0;
  errors.sort((a, b) => a - b);
  const dissent = errors.length > 3 ? 1 : 0;
  return Math.max(0, errors[dissent] ?? 0, -(errors.at(-1 - dissent) ?? 0));
}

/** How far each factor may be corrected: as far as usual, or as far as the latest observations agree that it is off. */
export function spreadsOf(factors: string[], observations: Observation[]): number[] {
  // An error on text in another script is that script's.
  const plain = observations.filter(({ sum }) => sum.inScripts < sum.fitted * STRAY_SCRIPT_SHARE);
  const drift = agreedError(plain, 'text', TELLING_TOKENS);
  return factors.map((factor) => {
    const usual = USUAL_SPREADS.find(([prefix]) => factor.startsWith(prefix))?.[1] ?? WIDE_SPREAD;
    if (factor === 'text') return Math.max(usual, drift);
    if (factor.startsWith('family:')) return Math.max(usual, drift / 2);
    return HOOKED.test(factor) ? Math.max(usual, agreedError(plain, factor, 1) * HOOK_SHARE) : usual;
  });
}
