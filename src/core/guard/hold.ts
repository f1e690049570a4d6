import type { AdviceOf, Situation } from '../advice/advice';
import { pasteAdvice } from '../advice/paste';
import { minus, type Scene, sceneOf } from '../advice/scene';
import type { ThreadState } from '../conversation/state';
import type { ColdCause } from '../cost/cache';
import { type Action, type Quote, quote } from '../cost/quote';

export type Switch = { kind: 'switchModel'; model: string } | { kind: 'changeEffort'; effort: string };

/** Why an action waits for the user's word. Sizes and prices are at the estimate's upper bound. */
export interface Hold {
  /** The last request when it was priced. */
  after: string | undefined;
  action: Switch | Extract<Action, { kind: 'paste' }>;
  quote: Quote;
  /** The name of the model that the next request goes to. */
  modelName: string;
  /** Why that request will rewrite, if it will. */
  cause?: ColdCause;
  /** The prompt's own text and documents, when they alone pass the threshold. */
  pasted?: { tokens: number; carryUsd: number | null };
  images?: AdviceOf<'paste'>;
  /** Compacting and then going on. Absent when there is no conversation to compact. */
  compact?: { usd: number | null; perRequestUsd: number | null };
}

/** The state as it would be had nothing been lost: what a rewrite's price is set against. */
function warmed({ state, now }: Scene): ThreadState {
  const last = state.caches.at(-1);
  return last ? { ...state, caches: [{ ...last, ...state.setup, tokens: state.cachedTokens, startedAt: now }] } : state;
}

function compactFirst({ state, pricing, price }: Scene, action: Action): Hold['compact'] {
  if (!state.requests) return undefined;
  const { usd, perRequestUsd, tokens } = price({ kind: 'compact' });
  const cachedTokens = Math.min(state.baseTokens, state.cachedTokens);
  const images = { ...state.images, count: 0, base64Bytes: 0 };
  const { extraUsd } = quote(
    { ...state, context: { ...state.context, tokens }, cachedTokens, images },
    action,
    pricing,
  );
  return { usd: usd === null || extraUsd === null ? null : usd + extraUsd, perRequestUsd };
}

/** Whether the next request's rewrite is the one that the user accepted with `agreed`. */
export function coversRewrite(agreed: Hold | undefined, { snapshot, pricing }: Situation): boolean {
  const { lastRequestId, setup } = snapshot.main;
  if (!agreed?.quote.rewriteTokens || !setup || agreed.after !== lastRequestId) return false;
  const { action, modelName } = agreed;
  return (
    modelName === pricing.models.get(setup.model).name &&
    (action.kind !== 'changeEffort' || action.effort === setup.effort)
  );
}

/**
 * Holds a prompt when what it adds, and what it rewrites, cost more than the threshold over an ordinary warm request.
 * `rewriteAgreed` says that the user has already been asked about the rewrite, or that it is already being paid.
 */
export function holdPrompt(situation: Situation, textTokens: number, rewriteAgreed: boolean): Hold | undefined {
  const scene = sceneOf(situation);
  const { state, cache, pricing, price } = scene;
  const images = pasteAdvice(scene);
  const action = {
    kind: 'paste' as const,
    tokens: textTokens + (images?.imageTokens ?? 0),
    images: images?.images,
    imageBytes: situation.pasted?.reduce((sum, { bytes }) => sum + bytes, 0),
  };
  const all = price(action);
  const text = price({ kind: 'paste', tokens: textTokens });
  const rewrites = cache.rewriteTokens > 0 && !rewriteAgreed;
  const certainUsd = rewrites ? minus(all.usd, quote(warmed(scene), { kind: 'send' }, pricing).usd) : all.extraUsd;
  // On a warm cache an image is weighed as in the editor, with the chance that it loses the cache.
  const expectedUsd = images?.stakeUsd && images.odds !== 'cold' ? images.stakeUsd + (text.extraUsd ?? 0) : null;
  if (!scene.weigh(certainUsd).warning && !scene.weigh(expectedUsd).warning) return undefined;

  const cause = rewrites ? cache.cause : undefined;
  const blamesText = scene.weigh(text.extraUsd).warning || (!cause && !images);
  return {
    after: state.lastRequestId,
    action,
    quote: all,
    modelName: pricing.models.get(state.setup?.model ?? '').name,
    cause,
    pasted: blamesText ? { tokens: textTokens, carryUsd: text.perRequestUsd } : undefined,
    images,
    compact: compactFirst(scene, action),
  };
}

/** Holds a switch that rewrites the context, for more than the threshold over sending as things are. */
export function holdSwitch(situation: Situation, action: Switch): Hold | undefined {
  const scene = sceneOf(situation);
  const { setup } = scene.state;
  // A model that was sent no effort takes none.
  if (!setup || (action.kind === 'changeEffort' && !setup.effort)) return undefined;
  const switched = scene.price(action);
  if (!switched.rewriteTokens || !scene.weigh(switched.extraUsd).warning) return undefined;
  return {
    after: scene.state.lastRequestId,
    action,
    quote: switched,
    modelName: scene.pricing.models.get(action.kind === 'switchModel' ? action.model : setup.model).name,
    compact: compactFirst(scene, action),
  };
}

/** For a subagent's own transcript: the price of waking it cold, when that passes the threshold. */
export function costlyWake(situation: Situation): Quote | undefined {
  const { state, cache, price, weigh } = sceneOf(situation);
  const wake = price({ kind: 'wakeSubagent', subagent: state });
  return cache.state === 'cold' && weigh(wake.usd).warning ? wake : undefined;
}
