import { DEFAULT_CLIENT_LIMITS } from '../context/client-limits';
import type { ThreadState } from '../context/state';
import { modelNamed, startingModel } from '../cost/aliases';
import { type ClientSettings, limitsOf } from '../cost/limits';
import { type Pricing, quote, withSetup } from '../cost/quote';
import { sumOf } from '../lists';
import type { ModelTable } from '../pricing/models';
import type { Problem } from './content';
import { type Count, type Cut, cutsOf } from './count';

/** What the inputs would be added to. */
export interface Target {
  model: string;
  client: ClientSettings;
  /** The active conversation on `model`, if there is one. */
  state?: ThreadState;
}

/** The amounts are `null` without a conversation, or when the model's price is unknown. */
export interface Addition {
  tokens: number;
  upper: number;
  exact: boolean;
  /** On top of the next request's price. */
  addUsd: number | null;
  perRequestUsd: number | null;
}

export interface Row extends Addition, Pick<Count, 'path' | 'kind' | 'pages'> {
  limits: Cut[];
}

export interface Skipped {
  path: string;
  problem: Problem;
  /** Asked for by name, rather than found in a folder. */
  named: boolean;
}

export interface Report {
  modelName: string;
  hasSession: boolean;
  rows: Row[];
  total: Addition & { inputs: number };
  /** By the upper bounds. */
  overflow?: { limit: 'window' | 'compaction'; tokens: number };
  skipped: Skipped[];
}

/** The model is the one asked for, else the conversation's, else the one in Claude Code's settings. */
export function targetOf(
  { model: asked, client, state }: Partial<Target> & Pick<Target, 'client'>,
  models: ModelTable,
): Target {
  const model = modelNamed(asked ?? state?.setup?.model ?? startingModel(client, models), client);
  return { model, client, state: state && withSetup(state, { model }, models) };
}

/** Quoted together, since the price of two inputs is not always the sum of theirs. */
function additionOf(counts: Count[], { state }: Target, pricing: Pricing): Addition {
  const sum = (field: 'tokens' | 'upper' | 'images' | 'imageBytes') => sumOf(counts, (count) => count[field]);
  const paste = { kind: 'paste', tokens: sum('tokens'), images: sum('images'), imageBytes: sum('imageBytes') } as const;
  const price = state && quote(state, paste, pricing);
  return {
    tokens: paste.tokens,
    upper: sum('upper'),
    exact: counts.every(({ exact }) => exact),
    addUsd: price?.extraUsd ?? null,
    perRequestUsd: price?.perRequestUsd ?? null,
  };
}

function overflowOf(upper: number, { model, client, state }: Target, models: ModelTable): Report['overflow'] {
  const { window, compactAt } = state ? limitsOf(state, client, models) : { window: models.get(model).window };
  const after = upper + (state?.context.upper ?? 0);
  if (window && after > window) return { limit: 'window', tokens: window };
  return compactAt && after > compactAt ? { limit: 'compaction', tokens: compactAt } : undefined;
}

export function reportOf(counts: Count[], skipped: Skipped[], target: Target, pricing: Pricing): Report {
  const limits = target.client.outputLimits ?? DEFAULT_CLIENT_LIMITS;
  const rows = counts.map((count): Row => {
    const { path, kind, pages } = count;
    return { path, ...additionOf([count], target, pricing), kind, pages, limits: cutsOf(count, limits) };
  });
  const total = { ...additionOf(counts, target, pricing), inputs: rows.length };
  return {
    modelName: pricing.models.get(target.model).name,
    hasSession: Boolean(target.state),
    rows,
    total,
    overflow: overflowOf(total.upper, target, pricing.models),
    skipped,
  };
}
