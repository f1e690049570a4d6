import * as v from 'valibot';
import { DEFAULT_THRESHOLD_USD } from '../advice/types';
import { modelOverridesSchema } from '../pricing/model-schema';
import { count, FORMAT, fileOf, shortText } from './files';

/** The user's settings as last set in the editor, so that the guard works with the editor closed. */
export const settingsSchema = fileOf({
  thresholdUsd: count,
  /** A question that is not answered in this time lets the action through. */
  waitSeconds: v.pipe(v.number(), v.minValue(1), v.maxValue(86_400)),
  models: modelOverridesSchema,
  /** How often this user's pasted images have lost the cache. */
  pastes: v.optional(v.object({ sent: count, lost: count })),
  language: shortText,
  /** The editor's translations, by their English text. */
  messages: v.record(v.string(), v.string()),
});
export type GuardSettings = v.InferOutput<typeof settingsSchema>;

export const DEFAULT_SETTINGS: GuardSettings = {
  format: FORMAT,
  thresholdUsd: DEFAULT_THRESHOLD_USD,
  waitSeconds: 120,
  models: {},
  language: 'en',
  messages: {},
};
