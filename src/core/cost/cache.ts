import type { CacheEntry, Setup, ThreadState } from '../conversation/state';
import type { Model, ModelTable } from './models';

export type ColdCause = 'expiry' | 'model' | 'effort' | 'fast' | 'upgrade' | 'tools' | 'image';

/** What the next request will find in the cache. */
export interface CacheOutlook {
  state: 'warm' | 'cold' | 'unknown';
  ttlSeconds: number | null;
  expiresAt: number | null;
  readTokens: number;
  /** Tokens that were cached and will be paid for again. */
  rewriteTokens: number;
  cause?: ColdCause;
}

const MAX_IMAGES = { standard: 100, long: 600 };
const MAX_REQUEST_BYTES = 32_000_000;
const NEAR = 0.95;

/** Near the API's limits the client drops a batch of old images, and all from the first of them is rewritten. */
export function nearImageEviction({ images, context, limits }: ThreadState, model: Model): boolean {
  const isLong = Math.max(model.window ?? 0, limits.peak) > 200_000;
  const requestBytes = images.base64Bytes + context.tokens * 3;
  return images.count >= MAX_IMAGES[isLong ? 'long' : 'standard'] * NEAR || requestBytes >= MAX_REQUEST_BYTES * NEAR;
}

export const effortBreaksCache = (model: Model, provider: string | undefined): boolean =>
  !model.effortKeepsCache || model.cloud || /bedrock|vertex/i.test(provider ?? '');

const differ = (a: string | undefined, b: string | undefined): boolean => a !== undefined && b !== undefined && a !== b;

function breakOf(entry: CacheEntry, setup: Setup, state: ThreadState, model: Model): ColdCause | undefined {
  // Older clients do not record the effort in use, so a typed one counts as a change.
  if (setup.effort && setup.effort !== entry.effort && effortBreaksCache(model, state.provider)) return 'effort';
  if (setup.fast && !entry.fast) return 'fast';
  if (differ(setup.version, entry.version)) return 'upgrade';
  if (differ(setup.shapeHash, entry.shapeHash)) return 'tools';
  return undefined;
}

export function cacheOutlook(state: ThreadState, now: number, models: ModelTable): CacheOutlook {
  const { setup, caches, cachedTokens } = state;
  const latest = caches.at(-1);
  if (!setup || !latest?.tokens || !latest.startedAt) {
    return { state: 'unknown', ttlSeconds: null, expiresAt: null, readTokens: cachedTokens, rewriteTokens: 0 };
  }
  const model = models.get(setup.model);
  const entry = caches.find((known) => models.get(known.model).key === model.key);
  const expiresAt = entry ? entry.startedAt + entry.ttlSeconds * 1000 : null;
  const timing = { ttlSeconds: (entry ?? latest).ttlSeconds, expiresAt };
  const cold = (cause: ColdCause, readTokens = 0): CacheOutlook => ({
    state: 'cold',
    ...timing,
    readTokens,
    rewriteTokens: cachedTokens - readTokens,
    cause,
  });

  if (!entry || now > (expiresAt ?? 0)) return cold(entry === latest ? 'expiry' : 'model');
  const cause = breakOf(entry, setup, state, model);
  if (cause) return cold(cause);
  const readTokens = Math.min(entry.tokens, cachedTokens);
  if (state.images.unsent && nearImageEviction(state, model))
    return cold('image', Math.min(readTokens, state.images.tokensBefore));
  const rewriteTokens = cachedTokens - readTokens;
  return { state: 'warm', ...timing, readTokens, rewriteTokens, cause: rewriteTokens ? 'model' : undefined };
}
