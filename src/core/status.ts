import type { ContextSize, Snapshot, ThreadState } from './context/state';
import { type CacheOutlook, cacheOutlook } from './cost/cache';
import { type ClientSettings, type Limits, limitsOf } from './cost/limits';
import { type PriceListRow, priceList } from './cost/price-list';
import { type Pricing, type Quote, quote } from './cost/quote';
import type { SessionCost } from './pricing/ledger';
import { oneLine } from './text';

/** The gauge at one moment. */
export interface Status {
  model: string | null;
  modelName: string | null;
  context: ContextSize & Limits;
  cache: CacheOutlook;
  cost: SessionCost;
  next: Quote;
  priceList: PriceListRow[];
}

export const nextRequestOf = (state: ThreadState, pricing: Pricing): Quote => quote(state, { kind: 'send' }, pricing);

export function statusOf({ main, cost }: Snapshot, client: ClientSettings, pricing: Pricing): Status {
  const { models, now } = pricing;
  return {
    model: main.setup?.model ?? null,
    modelName: main.setup ? oneLine(models.get(main.setup.model).name) : null,
    context: { ...main.context, ...limitsOf(main, client, models) },
    cache: cacheOutlook(main, now, models),
    cost,
    next: nextRequestOf(main, pricing),
    priceList: priceList(main, pricing),
  };
}
