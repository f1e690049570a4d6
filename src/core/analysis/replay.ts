import type { ModelTable } from '../pricing/models';
import { priceCall, SHORT_TTL_SECONDS } from '../pricing/price';
import type { Call } from '../transcript/usage';
import type { ContextNode, ContextTree, SentNode } from './nodes';
import type { Piece } from './pieces';
import type { WhatIf } from './types';

/** A request as it would be under a policy, which changes it in place. */
export interface Draft {
  node: SentNode;
  tokens: number;
  /** The tokens that would be read from the cache. */
  read: number;
  /** Calls that the policy adds. */
  calls: Call[];
  events: number;
  /** What the policy has taken from each piece, so that none is taken again when the client removes it. */
  cuts: Map<Piece, number>;
}

export type Rule = (draft: Draft) => void;

/** `call` at another size. What is not read is split between input and the write tiers as it really was. */
function resized({ call, ttlSeconds }: SentNode['request'], tokens: number, read: number): Call {
  const paid = tokens - read;
  const written = call.cacheWrite5m + call.cacheWrite1h;
  const caches = written + call.cacheRead > 0;
  const input = caches ? Math.min(call.input, paid) : paid;
  const longShare = written ? call.cacheWrite1h / written : Number(ttlSeconds > SHORT_TTL_SECONDS);
  const cacheWrite1h = (paid - input) * longShare;
  const cacheWrite5m = paid - input - cacheWrite1h;
  return { ...call, iterations: undefined, input, cacheRead: read, cacheWrite5m, cacheWrite1h };
}

/** Prices every request again. Misses that really happened still happen, on the smaller context. */
export function replay({ nodes }: ContextTree, rule: Rule, models: ModelTable): Omit<WhatIf, 'policy' | 'settings'> {
  const usdOf = (call: Call) => priceCall(call, models)?.usd ?? 0;
  const absent = new Map<ContextNode | undefined, number>();
  const cuts = new Map<Piece, number>();
  const sizes: number[] = [];
  let [actualUsd, savedUsd, events, actualPeakTokens, peakTokens] = [0, 0, 0, 0, 0];
  let priced = nodes.length === 0;

  for (const node of nodes) {
    const { request, root } = node;
    const { cacheRead } = request.call;
    const returned = node.removed.reduce((sum, { piece }) => sum + (cuts.get(piece) ?? 0), 0);
    const base = Math.min(root.baseTokens, node.tokens);
    const gone = Math.min(node.tokens - base, Math.max(0, (absent.get(node.parent) ?? 0) - returned) * node.scale);
    const read = Math.max(cacheRead - gone, Math.min(cacheRead, base));
    const draft: Draft = { node, tokens: node.tokens - gone, read, calls: [], events: 0, cuts };
    rule(draft);

    const price = priceCall(request.call, models);
    priced ||= price !== undefined;
    actualUsd += price?.usd ?? 0;
    if (draft.tokens !== node.tokens || draft.read !== cacheRead) {
      const replayed = resized(request, draft.tokens, Math.min(draft.read, draft.tokens));
      savedUsd += usdOf(resized(request, node.tokens, cacheRead)) - usdOf(replayed);
    }
    for (const call of draft.calls) savedUsd -= usdOf(call);
    absent.set(node, node.tokens - draft.tokens);
    events += draft.events;
    sizes.push(Math.round(draft.tokens));
    actualPeakTokens = Math.max(actualPeakTokens, node.tokens);
    peakTokens = Math.max(peakTokens, Math.round(draft.tokens));
  }
  const money = priced
    ? { actualUsd, usd: actualUsd - savedUsd, savedUsd }
    : { actualUsd: null, usd: null, savedUsd: null };
  return { ...money, events, actualPeakTokens, peakTokens, tokens: sizes };
}
