import type { Tokenizer } from '../pricing/models';
import { quantile } from '../quantile';
import { type Calibration, SCRIPTS } from '../tokens/sum';
import { type Equation, residualOf, ridge } from './ridge';
import { noiseOf, type Observation, spreadsOf, TELLING_TOKENS } from './spreads';

const ROUNDS = 4;
/** Each request counts this much of the one after it. */
const FADE = 0.96;
/** Bounds the work on steps that call hundreds of different tools. */
const MOST_FACTORS = 96;
/** No tokenizer is this many times off, and no hook adds more: such a count is about something else. */
const CREDIBLE = { ratio: 4, added: 5000, missing: 20 };
const SURPRISE_QUANTILE = 0.95;
/** Something has changed when this many of the latest requests, and this share, are this far off on one side. */
const CHANGE = { requests: 4, share: 0.8, noises: 3 };

const isCredible = ({ sum: { fitted }, actual }: Observation): boolean =>
  actual > Math.max(0, fitted / CREDIBLE.ratio - CREDIBLE.missing) && actual < fitted * CREDIBLE.ratio + CREDIBLE.added;

function equationOf({ sum, actual }: Observation, columnOf: Map<string, number>): Equation {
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

/** How many requests have come since a change, or 0 when there was none. */
function runOf(observations: Observation[], misfits: number[]): number {
  const runs = [1, -1].map((side) => {
    const ages = new Set(
      observations.filter((_, index) => side * (misfits[index] ?? 0) > CHANGE.noises).map(({ age }) => age),
    );
    const last = [...ages].findLast((age, index) => index + 1 >= Math.max(CHANGE.requests, CHANGE.share * (age + 1)));
    return (last ?? -1) + 1;
  });
  return Math.max(...runs);
}

/**
 * The corrections that best explain recent observations, newest first. Each round trusts one less the worse it is
 * explained, so one odd step is ignored and a few that agree are believed.
 */
export function adapt(allObservations: Observation[], tokenizer: Tokenizer): Calibration {
  const observations = allObservations.filter(isCredible);
  const columnOf = new Map<string, number>();
  const equations = observations.map((observation) => equationOf(observation, columnOf));
  const factors = [...columnOf.keys()];
  const usual = spreadsOf(factors, observations);
  const recency = observations.map(({ age }) => FADE ** age);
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
  const run = runOf(
    observations,
    equations.map((equation) => residualOf(equation, solution) / equation.noise),
  );
  const since = observations.filter(({ age }) => age < run);
  if (run && since.length < observations.length) return adapt(since, tokenizer);
  const excesses = equations.map((equation) => residualOf(equation, solution));
  const seenOf = (script: string) => observations.reduce((total, { sum }) => total + sum.of(script), 0);
  return {
    tokenizer,
    corrections: Object.fromEntries(factors.map((factor, index) => [factor, solution[index] || 0])),
    scripts: SCRIPTS.filter((script) => columnOf.has(script) && seenOf(script) >= TELLING_TOKENS),
    surprise: Math.max(0, quantile(excesses, SURPRISE_QUANTILE, 'upper') || 0),
  };
}
