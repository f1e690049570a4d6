import * as v from 'valibot';

const amount = v.pipe(v.number(), v.minValue(0), v.maxValue(1e9));
const tokens = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(1e9));

/** A row of the model table. Prices are USD per million tokens. */
const modelFacts = v.partial(
  v.strictObject({
    input: amount,
    output: amount,
    cacheRead: amount,
    fastMultiplier: amount,
    /** The whole request costs `multiplier` times as much when its input is over `above` tokens. */
    longContext: v.strictObject({ above: tokens, multiplier: amount }),
    window: tokens,
    tokenizer: v.picklist(['old', 'new']),
    effortKeepsCache: v.boolean(),
    /** Earlier thinking leaves the context at the next prompt. */
    dropsThinking: v.boolean(),
  }),
);
export type ModelFacts = v.InferOutput<typeof modelFacts>;
export type ModelOverrides = Record<string, ModelFacts>;

/** Users' additions to the model table. A row for a known model can give only what differs. */
export const modelOverridesSchema: v.GenericSchema<ModelOverrides> = v.pipe(
  v.custom<ModelOverrides>((value) => !Array.isArray(value), 'Expected an object keyed by model id'),
  v.record(v.string(), modelFacts),
);

/** The first thing wrong with a value, and where in it. */
export function describeIssue([issue]: [v.BaseIssue<unknown>, ...v.BaseIssue<unknown>[]]): string {
  return [v.getDotPath(issue), issue.message].filter(Boolean).join(': ');
}
