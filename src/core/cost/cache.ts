import { imagesOverCount, nearSizeLimit } from '../context/images';
import type { CacheEntry, Setup, ThreadState } from '../context/state';
import type { Model, ModelTable } from '../pricing/models';

export type ColdCause = 'expiry' | 'model' | 'effort' | 'fast' | 'upgrade' | 'tools' | 'system' | 'image' | 'history';

/** What the next request will find in the cache. */
export interface CacheOutlook {
  state: 'warm' | 'cold' | 'unknown';
  ttlSeconds: number | null;
  expiresAt: number | null;
  /** Tokens that are sure to be read. Quotes price all the others as written. */
  readTokens: number;
  /** Tokens that were cached and will be paid for again. It leaves out what other conversations keep warm. */
  rewriteTokens: number;
  cause?: ColdCause;
}

/** Whether the next request makes the client drop old images, and so rewrite from the first of them. */
function nearImageEviction({ images, context, limits }: ThreadState, model: Model): boolean {
  return imagesOverCount(images, model, limits.peak) > 0 || nearSizeLimit(images, context.tokens);
}

const effortBreaksCache = (model: Model, provider: string | undefined): boolean =>
  !model.effortKeepsCache || model.cloud || /bedrock|vertex/i.test(provider ?? '');

/** What in `setup` makes the same model's cache entry useless. */
export function setupBreak(entry: CacheEntry, setup: Setup, model: Model, provider: string | undefined) {
  if (setup.version && entry.version && setup.version !== entry.version) return 'upgrade';
  // Older clients do not record the effort in use, so a typed one counts as a change.
  if (setup.effort && setup.effort !== entry.effort && effortBreaksCache(model, provider)) return 'effort';
  return setup.fast && !entry.fast && model.fastMultiplier ? 'fast' : undefined;
}

export function cacheOutlook(state: ThreadState, now: number, models: ModelTable): CacheOutlook {
  const { setup, caches, cachedTokens, comingBreak } = state;
  const latest = caches.at(-1);
  if (!setup || !latest?.tokens || !latest.startedAt) {
    return { state: 'unknown', ttlSeconds: null, expiresAt: null, readTokens: cachedTokens, rewriteTokens: 0 };
  }
  const model = models.get(setup.model);
  const entry = caches.find((known) => models.get(known.model).key === model.key);
  const expiresAt = entry ? entry.startedAt + entry.ttlSeconds * 1000 : null;
  const timing = { ttlSeconds: (entry ?? latest).ttlSeconds, expiresAt };
  const cold = (cause: ColdCause, readTokens = 0, spared = readTokens): CacheOutlook => ({
    state: 'cold',
    ...timing,
    readTokens,
    rewriteTokens: Math.max(0, cachedTokens - spared),
    cause,
  });

  if (!entry || now > (expiresAt ?? 0)) {
    return entry === latest ? cold('expiry', 0, state.sharedTokens) : cold('model');
  }
  const cause = setupBreak(entry, setup, model, state.provider);
  if (cause) return cold(cause);
  const readTokens = Math.min(entry.tokens, cachedTokens);
  if (comingBreak?.cause === 'history') return cold('history', Math.min(readTokens, comingBreak.keptTokens));
  if (comingBreak) return cold(comingBreak.cause, 0, comingBreak.keptTokens);
  if (state.images.unsent && nearImageEviction(state, model)) {
    return cold('image', Math.min(readTokens, state.images.tokensBefore));
  }
  const rewriteTokens = cachedTokens - readTokens;
  return { state: 'warm', ...timing, readTokens, rewriteTokens, cause: rewriteTokens ? 'model' : undefined };
}
