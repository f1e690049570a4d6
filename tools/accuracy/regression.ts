import { type Equation, residualOf, ridge } from '../../src/core/estimate/ridge';
import { noiseOf } from '../../src/core/estimate/spreads';
import { countsOf, startsTurn } from '../../src/core/estimate/steps';
import type { Measure } from '../../src/core/tokens/measure';
import { countAt, TEXT_FEATURES } from '../../src/core/tokens/scan';
import { sumMeasures } from '../../src/core/tokens/sum';
import { USUAL_TOKENIZER_RATIO } from '../../src/core/tokens/tokenizers';
import { type Weights, type WeightTable, weightsOf } from '../../src/core/tokens/weights';
import { models, type Sample } from './corpus';
import { ALWAYS, priorOf } from './priors';

/** Styles multiply the text's weights, and placeholders are told by them, so the fit is repeated on its own result. */
const PASSES = 3;
const ROUNDS = 5;
/** A weight's own movement on one tokenizer, as a share of the movement that both have in common. */
const OWN_SPREAD = 0.5;

/** Framing is fixed text, which is longer on the newer tokenizer. */
const sharesOf = (name: string, side: number) => [name.startsWith('framing:') && side ? USUAL_TOKENIZER_RATIO : 1, 1];

const namesOf = ({ style, framing = {} }: Measure) => [
  ...(style ? [`styles:${style}`] : []),
  ...Object.keys(framing).map((name) => `framing:${name}`),
];

/** A name that one repository alone shows is that repository's habit, unless the client itself defines it. */
function sharedNames(samples: Sample[]): string[] {
  const seenIn = new Map<string, Set<string>>();
  for (const { repository, request } of samples) {
    const names = countsOf(request, () => 0).flatMap(({ measures }) => measures.flatMap(namesOf));
    for (const name of names) seenIn.set(name, (seenIn.get(name) ?? new Set()).add(repository));
  }
  const shared = [...seenIn].filter(
    ([name, { size }]) => !name.includes('mcp__') && (size > 1 || /:(attachment|definition)/.test(name)),
  );
  return [
    ...new Set([...TEXT_FEATURES.map((name) => `text:${name}`), ...ALWAYS, ...shared.map(([name]) => name)]),
  ].sort();
}

function tableOf(names: string[], values: number[][]): WeightTable {
  const table: WeightTable = { text: {}, styles: {}, framing: {} };
  for (const [index, name] of names.entries()) {
    const [section, key] = name.split(/:(.*)/) as [keyof WeightTable, string];
    table[section][key] = values[index].map((value) => Number(value.toFixed(section === 'framing' ? 1 : 3)) + 0);
  }
  return table;
}

/** How the tokens of some content move with each weight. */
function slopesOf(measures: Measure[], { text, styles }: Weights['old']): Map<string, number> {
  const slopes = new Map<string, number>();
  const add = (name: string, slope: number) => slope && slopes.set(name, (slopes.get(name) ?? 0) + slope);
  for (const { text: counts, style = '', framing = {} } of measures) {
    for (const [index, feature] of TEXT_FEATURES.entries()) {
      const count = counts ? countAt(counts, index) : 0;
      add(`text:${feature}`, count * (1 + (styles.get(style) ?? 0)));
      add(`styles:${style}`, count * text[index]);
    }
    for (const [name, count] of Object.entries(framing)) add(`framing:${name}`, count);
  }
  return slopes;
}

/** Each weight has three unknowns: its movement from the prior on both tokenizers, on the older, and on the newer. */
function equationsOf(samples: Sample[], names: string[], values: number[][]): Equation[] {
  const weights = weightsOf(tableOf(names, values));
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const priors = names.map(priorOf);
  return samples.flatMap(({ request }) => {
    const { tokenizer, dropsThinking } = models.get(request.model);
    if (dropsThinking && request.step && startsTurn(request.step)) return [];
    const side = tokenizer === 'old' ? 0 : 1;
    return countsOf(request, (measures) => sumMeasures(measures, tokenizer, weights).fitted).map(
      ({ measures, actual }) => {
        const sum = sumMeasures(measures, tokenizer, weights);
        const equation: Equation = { columns: [], values: [], target: actual - sum.fitted, noise: noiseOf(sum) };
        for (const [name, slope] of slopesOf(measures, weights[tokenizer])) {
          const index = indexOf.get(name) ?? -1;
          if (!priors[index]?.spread) continue;
          equation.target += slope * (values[index][side] - priors[index].values[side]);
          equation.columns.push(3 * index, 3 * index + 1 + side);
          equation.values.push(...sharesOf(name, side).map((share) => share * slope));
        }
        return equation;
      },
    );
  });
}

/** Regression with Cauchy errors: the client adds reminders that no record shows, and those must not bend the fit. */
export function fitWeights(samples: Sample[]): WeightTable {
  const names = sharedNames(samples);
  const priors = names.map(priorOf);
  const spreads = priors.flatMap(({ spread }) => [1, OWN_SPREAD, OWN_SPREAD].map((share) => share * spread || 1));
  let values = priors.map((prior) => [...prior.values]);
  let solution: Float64Array = new Float64Array(spreads.length);
  const floors = new Map<string, Equation>();
  for (let pass = 0; pass < PASSES; pass++) {
    const equations = equationsOf(samples, names, values);
    for (let round = 0; round < ROUNDS; round++) {
      const trust = equations.map(
        (equation) => Math.hypot(1, residualOf(equation, solution) / equation.noise) ** (pass ? -2 : -1),
      );
      solution = ridge([...equations, ...floors.values()], [...trust, ...Array(floors.size).fill(1)], spreads);
      values = priors.map(({ values: start, least = Number.NEGATIVE_INFINITY }, index) =>
        start.map((prior, side) => {
          const floor = {
            columns: [3 * index, 3 * index + 1 + side],
            values: sharesOf(names[index], side),
            target: least - prior,
            noise: 1e-4,
          };
          const value = prior - residualOf({ ...floor, target: 0 }, solution);
          if (value < least && (pass || round > 2)) floors.set(`${index} ${side}`, floor);
          return Math.max(least, value);
        }),
      );
    }
  }
  return tableOf(names, values);
}
