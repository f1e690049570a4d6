import type { Miss, Request } from '../context/types';
import type { ModelTable } from '../pricing/models';
import { ratesFor, writeRate } from '../pricing/price';
import { type Call, cachedOf, inputOf } from '../transcript/usage';
import { type MissEvidence, reasonOf } from './miss-causes';

/** The client's own definition. */
const SMALLEST_MISS = { tokens: 2000, share: 0.05 };

/** What `call` could have read of `previous`'s cache and did not; 0 when that is too little to be a miss. */
export function lostTokens(previous: Call, call: Call): number {
  const readable = Math.min(cachedOf(previous), inputOf(call));
  const lost = readable - call.cacheRead;
  return lost >= SMALLEST_MISS.tokens && lost > readable * SMALLEST_MISS.share ? lost : 0;
}

/** Lost tokens come out of what was written first, and out of plain input after that. */
function extraUsdOf({ call, model, ttlSeconds }: Request, tokens: number, models: ModelTable): number | null {
  const rates = ratesFor(models.get(model), inputOf(call), call);
  if (!rates) return null;
  const written = Math.min(tokens, cachedOf(call) - call.cacheRead);
  return written * writeRate(rates, ttlSeconds) + (tokens - written) * rates.input - tokens * rates.cacheRead;
}

export function missOf(evidence: MissEvidence): Miss | undefined {
  const { request, step, previous, entry, models } = evidence;
  const before = step.compaction ? previous : step.from;
  const tokens = before ? lostTokens(before.call, request.call) : 0;
  if (!tokens) return undefined;
  return {
    requestId: request.call.id,
    time: request.call.time,
    line: request.line,
    ...reasonOf(evidence),
    tokens,
    extraUsd: extraUsdOf(request, tokens, models),
    idleSeconds: entry.startedAt ? Math.max(0, Math.round((request.startedAt - entry.startedAt) / 1000)) : 0,
  };
}
