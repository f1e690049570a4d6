import type { ThreadState } from '../context/state';
import { type Action, type Pricing, quote } from '../cost/quote';
import { pendingSwitch } from './pending';
import type { CommandOffer } from './types';

/** The price of compacting, and then of the request that follows `action`. */
export function compactFirstUsd(state: ThreadState, action: Action, pricing: Pricing): number | null {
  const { usd, tokens } = quote(state, { kind: 'compact' }, pricing);
  const cachedTokens = Math.min(state.baseTokens, state.cachedTokens);
  const images = { ...state.images, count: 0, base64Bytes: 0 };
  const { extraUsd } = quote(
    { ...state, context: { ...state.context, tokens }, cachedTokens, images },
    action,
    pricing,
  );
  return usd === null || extraUsd === null ? null : usd + extraUsd;
}

/** Compacting by the cheapest route. After a switch, that goes back to the warm cache for the summary. */
export function compactOffer(
  id: 'compact' | 'compactFirst',
  { state, pricing }: { state: ThreadState; pricing: Pricing },
): CommandOffer {
  const { undo, redo, before, action } = pendingSwitch(state, pricing) ?? {};
  return undo && redo && before && action
    ? { id, commands: [undo, { name: 'compact' }, redo], usd: compactFirstUsd(before, action, pricing) }
    : { id, commands: [{ name: 'compact' }], usd: quote(state, { kind: 'compact' }, pricing).usd };
}
