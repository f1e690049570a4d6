import * as v from 'valibot';
import { formatDuration } from '../format';
import { oneLine, type Translate } from '../text';
import { count, fileOf, isNewerFormat, jsonIn, shortText, time, validated } from './files';

const HOUR = 3_600_000;
const KEPT_MS = 35 * 24 * HOUR;
const MAX_READINGS = 3000;
/** For a window that does not say when it resets. */
const HOLDS_MS = 5 * HOUR;
const HIGH_PERCENT = 90;

/** `kind` is `five_hour`, `seven_day`, or whatever else the client reports. */
const readingSchema = v.object({ at: time, kind: shortText, percentUsed: count, resetsAt: v.optional(time) });
export type PlanReading = v.InferOutput<typeof readingSchema>;

/** The account's limits over time, oldest first. All conversations add to the one file. */
const planSchema = fileOf({ readings: v.array(readingSchema) });

/** A damaged file gives the readings in it that are still whole. */
export function parsePlan(text: string): { state: 'whole' | 'damaged' | 'newer'; readings: PlanReading[] } {
  const json = jsonIn(text);
  if (isNewerFormat(json)) return { state: 'newer', readings: [] };
  const plan = validated(planSchema, json);
  if (plan) return { state: 'whole', readings: plan.readings };
  const objects = text.match(/\{[^{}]*\}/g) ?? [];
  return { state: 'damaged', readings: objects.flatMap((object) => validated(readingSchema, jsonIn(object)) ?? []) };
}

/** Two records as one, oldest first, with each reading once. */
export function joinReadings(some: PlanReading[], others: PlanReading[]): PlanReading[] {
  if (!some.length) return others;
  const unique = new Map([...some, ...others].map((reading) => [`${reading.at} ${reading.kind}`, reading]));
  return [...unique.values()].sort((a, b) => a.at - b.at);
}

/** Adds the readings that say something new, and keeps the record bounded. */
export function recordReadings(known: PlanReading[], fresh: PlanReading[], now: number): PlanReading[] {
  const news = fresh.filter(({ kind, percentUsed, resetsAt }) => {
    const last = known.findLast((reading) => reading.kind === kind);
    return last?.percentUsed !== percentUsed || last.resetsAt !== resetsAt;
  });
  if (!news.length) return known;
  return [...known, ...news].filter(({ at }) => now - at < KEPT_MS).slice(-MAX_READINGS);
}

/** The last reading of each window that has not been reset since. */
export function currentLimits(readings: PlanReading[], now: number): PlanReading[] {
  const latest = new Map(readings.map((reading) => [reading.kind, reading]));
  return [...latest.values()]
    .filter(({ at, resetsAt = at + HOLDS_MS }) => now < resetsAt)
    .sort((a, b) => (a.kind < b.kind ? -1 : 1));
}

export const isNearlyUsed = ({ percentUsed }: PlanReading): boolean => percentUsed >= HIGH_PERCENT;

/** Rounded down, so that 100% means that the limit is reached. */
const percentOf = ({ percentUsed }: PlanReading): string => `${Math.floor(percentUsed)}%`;

export function describeLimitKind(kind: string, t: Translate): string {
  if (kind === 'five_hour') return t('5-hour limit');
  if (kind === 'seven_day') return t('Weekly limit');
  return kind === 'spend_limit' ? t('Spending limit') : oneLine(kind.replaceAll('_', ' '), 40);
}

/** For the status bar: `5h 23% · week 41%`. */
export function describeLimitsBriefly(limits: PlanReading[], t: Translate): string {
  return limits
    .flatMap((limit) => {
      if (limit.kind === 'five_hour') return t('5h {0}', percentOf(limit));
      if (limit.kind === 'seven_day') return t('week {0}', percentOf(limit));
      return isNearlyUsed(limit) ? `${describeLimitKind(limit.kind, t)} ${percentOf(limit)}` : [];
    })
    .join(' · ');
}

export function describeLimit(limit: PlanReading, now: number, t: Translate): string {
  const [name, used] = [describeLimitKind(limit.kind, t), percentOf(limit)];
  return limit.resetsAt
    ? t('{0}: {1} used, resets in {2}.', name, used, formatDuration(limit.resetsAt - now))
    : t('{0}: {1} used.', name, used);
}
