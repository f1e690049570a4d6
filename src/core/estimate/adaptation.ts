import type { Tokenizer } from '../cost/models';
import { type Equation, residualOf, ridge } from './ridge';
import { type Lesson, noiseOf, spreadsOf } from './spreads';
import type { Learnt } from './sum';

const ROUNDS = 5;
/** Each request counts this much of the one after it. */
const FADE = 0.96;
/** Bounds the work on steps that call hundreds of different tools. */
const MOST_FACTORS = 96;
/** No tokenizer is this many times off, and no hook adds more: such a count is about something else. */
const CREDIBLE = { ratio: 4, added: 5000, missing: 20 };
const SURPRISE_QUANTILE = 0.9;

const isCredible = ({ sum: { fitted }, actual }: Lesson): boolean =>
  actual > Math.max(0, fitted / CREDIBLE.ratio - CREDIBLE.missing) && actual < fitted * CREDIBLE.ratio + CREDIBLE.added;

function equationOf({ sum, actual }: Lesson, columnOf: Map<string, number>): Equation {
  const equation: Equation = { columns: [], values: [], target: actual - sum.fitted, noise: noiseOf(sum) };
  for (const [factor, amount] of sum.factors) {
    if (!columnOf.has(factor) && columnOf.size < MOST_FACTORS) columnOf.set(factor, columnOf.size);
    const column = columnOf.get(factor);
    if (column === undefined) continue;
    equation.columns.push(column);
    equation.values.push(amount);
  }
  return equation;
}

/**
 * The corrections that best explain recent lessons, newest first. Each round trusts a lesson less the worse it is
 * explained, so one odd step is ignored and a few that agree are believed.
 */
export function adapt(allLessons: Lesson[], tokenizer: Tokenizer): Learnt {
  const lessons = allLessons.filter(isCredible);
  const columnOf = new Map<string, number>();
  const equations = lessons.map((lesson) => equationOf(lesson, columnOf));
  const factors = [...columnOf.keys()];
  const usual = spreadsOf(factors, lessons);
  const recency = lessons.map(({ age }) => FADE ** age);
  let solution = ridge(equations, recency, usual);
  for (let round = 0; round < ROUNDS; round++) {
    const trust = equations.map((equation, index) => {
      const misfit = 1 + (residualOf(equation, solution) / equation.noise) ** 2;
      return (recency[index] ?? 0) / (round ? misfit : Math.sqrt(misfit));
    });
    // A correction that has proved large is held back less, so one cause takes it all and is not spread over many.
    const spreads = usual.map((spread, index) => spread * (1 + ((solution[index] ?? 0) / spread) ** 2) ** 0.25);
    solution = ridge(equations, trust, spreads);
  }
  const excesses = Float64Array.from(equations, (equation) => residualOf(equation, solution)).sort();
  return {
    tokenizer,
    corrections: Object.fromEntries(factors.map((factor, index) => [factor, solution[index] || 0])),
    surprise: Math.max(0, excesses[Math.floor(SURPRISE_QUANTILE * excesses.length)] || 0),
  };
}
