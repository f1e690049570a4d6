import * as v from 'valibot';
import type { ThreadState } from '../context/state';
import type { ClientSettings } from '../cost/limits';
import { type ModelTable, modelKey } from '../pricing/models';
import { withSwitch } from '../switches/unrecorded';
import { count, fileOf, shortText, time } from './files';

export const HEARTBEAT_MS = 30_000;
/** The client and its transcript time the start of one request a moment apart. */
const CLOCK_SLACK_MS = 5000;

/** A row of `/context`. Only `used` rows take up the window. `name` is the client's text: pass it through `oneLine`. */
const categorySchema = v.object({ id: v.optional(shortText), name: shortText, kind: shortText, tokens: count });

/** What a running client knows and its transcript does not show. The guard writes one for each conversation. */
export const factsSchema = fileOf({
  writtenAt: time,
  ended: v.boolean(),
  /** Whether the guard holds and asks here. It does not in a headless run, without its settings, or where questions are refused. */
  asks: v.boolean(),
  /** From what stake. A guard that leaves it out is one that missed the panel's prompts. */
  thresholdUsd: v.optional(count),
  /** When it last named a price. */
  askedAt: v.optional(time),
  window: v.optional(count),
  compactWindow: v.optional(count),
  /** `null` when auto-compaction is off. */
  compactAt: v.nullish(count),
  categories: v.pipe(v.array(categorySchema), v.maxLength(100)),
  cache: v.optional(v.object({ expiresAt: time, ttlSeconds: count })),
  /** What was changed since the last request. The panel's controls leave no record in the transcript. */
  switched: v.optional(v.object({ model: v.optional(shortText), effort: v.optional(shortText), at: v.optional(time) })),
  /** Whether responses come with plan limits. Absent before the first response. */
  onPlan: v.optional(v.boolean()),
});
export type LiveFacts = v.InferOutput<typeof factsSchema>;

/** A client that crashed cannot say that it has ended, but its heartbeat stops. */
export const isLive = (facts: LiveFacts | undefined, now: number): facts is LiveFacts =>
  facts !== undefined && !facts.ended && Math.abs(now - facts.writtenAt) < 3 * HEARTBEAT_MS;

export function withLiveLimits(client: ClientSettings, facts: LiveFacts): ClientSettings {
  const { window, compactWindow, compactAt } = facts;
  return {
    ...client,
    live: { window: window || undefined, compactWindow, compactAt: compactAt || undefined },
    autoCompactOff: compactAt === undefined ? client.autoCompactOff : compactAt === null,
  };
}

/** The client also knows of requests that renew the cache and leave no record. A report older than the record yields. */
function withReportedCache(state: ThreadState, reported: LiveFacts['cache']): ThreadState {
  const latest = state.caches.at(-1);
  if (!latest || !reported) return state;
  const { expiresAt, ttlSeconds } = reported;
  const startedAt = expiresAt - ttlSeconds * 1000;
  if (startedAt < latest.startedAt - CLOCK_SLACK_MS) return state;
  return { ...state, caches: state.caches.with(-1, { ...latest, startedAt, ttlSeconds }) };
}

/** For when the client's last request is not the transcript's: that lags a moment, and does not show a rewind at once. */
export function withLastRequest(
  state: ThreadState,
  { tokens, expiresAt, ttlSeconds }: { tokens: number; expiresAt: number; ttlSeconds: number },
  model: string,
): ThreadState {
  const entry = { fast: false, ...state.setup, model, tokens, startedAt: expiresAt - ttlSeconds * 1000, ttlSeconds };
  return {
    ...state,
    setup: state.setup ?? { model, fast: false },
    context: { tokens, exact: tokens, estimated: 0, upper: tokens },
    cachedTokens: tokens,
    caches: [...state.caches.filter((known) => modelKey(known.model) !== modelKey(model)), entry],
    requests: Math.max(1, state.requests),
  };
}

/** A transcript's state, corrected by what the running client reports. */
export function withLiveState(
  recorded: ThreadState,
  { cache, switched = {} }: Pick<LiveFacts, 'cache' | 'switched'>,
  models: ModelTable,
): ThreadState {
  return withSwitch(withReportedCache(recorded, cache), { ...switched, at: switched.at ?? 0, isCertain: true }, models);
}
