import { gapBetween } from '../pricing/ledger';
import type { ModelTable } from '../pricing/models';
import { priceCall } from '../pricing/price';
import { Tally } from '../pricing/tally';
import type { Call } from '../transcript/usage';
import { coveredUntil } from './digest';
import { Entries } from './entries';
import type { History, IndexedSession } from './history';

/** Money in a session's `cost-state` that no record shows. It is dated at `call`, the last one before that record. */
export interface Gap {
  session: IndexedSession;
  call: Call | undefined;
  usd: number;
}

export function gapOf(session: IndexedSession, models: ModelTable): Gap | undefined {
  const main = session.files[0];
  if (main?.source.role !== 'main' || !main.digest.clientCost) return undefined;
  const until = coveredUntil(main.digest.clientCost, main.digest.calls);
  const tally = new Tally();
  let last: Call | undefined;
  new Entries([session]).forEach((call) => {
    if (call.time > until) return;
    tally.add(call, priceCall(call, models));
    if (!last || call.time > last.time) last = call;
  });
  const itemised = tally.totals();
  // The client may know a price that we do not, and then the difference says nothing.
  const usd = itemised.unpricedRequests ? 0 : gapBetween(main.digest.clientCost.usd, itemised.usd ?? 0);
  return usd ? { session, call: last, usd } : undefined;
}

export function gapsIn({ sessions }: History, models: ModelTable): Gap[] {
  const gaps = new Map<string, Gap>();
  for (const session of sessions) {
    const gap = gapOf(session, models);
    // A copy of a conversation repeats its total.
    const key = `${gap?.usd} ${gap?.call?.time ?? session.path}`;
    if (gap && !gaps.has(key)) gaps.set(key, gap);
  }
  return [...gaps.values()];
}
