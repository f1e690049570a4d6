/** Readers for JSON of unknown shape. A value of the wrong type reads as absent, so parsing never fails. */

import { attempt } from '../attempt';

export type JsonObject = Readonly<Record<string, unknown>>;

const EMPTY: JsonObject = Object.freeze({});
const MAX_COUNT = 1e12;
const YEAR_10000 = Date.UTC(10_000);
const MAX_DEPTH = 64;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : EMPTY);

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export const asText = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export const asTexts = (value: unknown): string[] => asList(value).filter((entry) => typeof entry === 'string');

export const asAmount = (value: unknown): number =>
  typeof value === 'number' && value > 0 && value <= MAX_COUNT ? value : 0;

export const asCount = (value: unknown): number => Math.round(asAmount(value));

export const asTime = (value: unknown): number | undefined => {
  const time = typeof value === 'string' ? Date.parse(value) : 0;
  return time > 0 && time < YEAR_10000 ? time : undefined;
};

/** Every string and number inside a value, in order. */
export function leavesOf(value: unknown, into: string[] = [], depth = 0): string[] {
  if (typeof value === 'string') into.push(value);
  else if (typeof value === 'number') into.push(String(value));
  else if (typeof value === 'object' && value !== null && depth < MAX_DEPTH) {
    for (const child of Object.values(value)) leavesOf(child, into, depth + 1);
  }
  return into;
}

/** A value as JSON. One nested too deeply to write gives its leaves. */
export const jsonOf = (value: unknown): string => attempt(() => JSON.stringify(value)) ?? leavesOf(value).join(' ');
