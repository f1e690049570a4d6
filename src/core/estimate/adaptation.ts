import type { Tokenizer } from '../cost/models';
import { type Equation, residualOf, ridge } from './ridge';
import { type Learnt, SCRIPTS, type Sum } from './sum';

/** Some content, and the tokens that the API counted for it. */
export interface Lesson {
  sum: Sum;
  actual: number;
  /** How many requests ago. */
  age: number;
}

export const P = {
  rounds: 6,
  fade: 0.95,
  text: 0.02,
  family: 0.015,
  style: 0.015,
  script: 0.3,
  mark: 4,
  att: 30,
  atts: 0.3,
  n0: 4,
  n1: 0.015,
  cauchy: 3,
  prompt: 10,
  sig: 0.5,
  pc: 99,
};

/** Bounds the work on a step that calls hundreds of different tools. */
const MOST_FACTORS = 96;

/** How far a conversation usually is from the fit: a share for tokens, and tokens for a mark. */
function spreadOf(factor: string): number {
  if (SCRIPTS.includes(factor)) return P.script;
  if (factor.startsWith('style:attachment.')) return P.atts;
  if (factor.startsWith('mark:attachment.')) return P.att;
  if (factor.startsWith('mark:definition')) return 300;
  if (factor === 'mark:signature') return P.sig;
  if (factor === 'mark:turn') return P.prompt;
  if (factor === 'droppedThinking' || factor === 'roughMedia') return 0.5;
  if (factor === 'media') return 0.05;
  if (factor === 'text') return P.text;
  return factor.startsWith('mark:') ? P.mark : factor.startsWith('style:') ? P.style : P.family;
}

/** The error that is left when the model is right. */
export function noiseOf(sum: Sum): number {
  const unsure = sum.of('roughMedia') - sum.of('droppedThinking');
  return P.n0 + P.n1 * (sum.of('text') + sum.of('media')) + sum.of('mark:signature') + 0.1 * unsure;
}

/**
 * The corrections that best explain recent lessons, newest first. Large errors and large corrections both count in
 * proportion, not squared, so this acts like a median: one odd step is ignored, and a few that agree are believed.
 */
export function adapt(lessons: Lesson[], tokenizer: Tokenizer): Learnt {
  const columnOf = new Map<string, number>();
  const equations = lessons.map(({ sum, actual }) => {
    const equation: Equation = { columns: [], values: [], target: actual - sum.fitted, noise: noiseOf(sum) };
    for (const [factor, amount] of sum.factors) {
      if (!columnOf.has(factor) && columnOf.size < MOST_FACTORS) columnOf.set(factor, columnOf.size);
      const column = columnOf.get(factor);
      if (column === undefined) continue;
      equation.columns.push(column);
      equation.values.push(amount);
    }
    return equation;
  });
  const factors = [...columnOf.keys()];
  const usual = factors.map(spreadOf);
  const recency = lessons.map(({ age }) => P.fade ** age);
  let solution = ridge(equations, recency, usual);
  for (let round = 0; round < P.rounds; round++) {
    const trust = equations.map(
      (equation, index) =>
        (recency[index] ?? 0) /
        Math.hypot(1, residualOf(equation, solution) / equation.noise) ** (round >= P.cauchy ? 2 : 1),
    );
    const spreads = usual.map(
      (spread, index) => spread * Math.hypot(1, (solution[index] ?? 0) / spread) ** (round >= P.pc ? 1 : 0.5),
    );
    solution = ridge(equations, trust, spreads);
  }
  return { tokenizer, corrections: Object.fromEntries(factors.map((factor, index) => [factor, solution[index] ?? 0])) };
}
