import { gapBetween } from '../cost/ledger';
import type { ModelTable } from '../cost/models';
import { priceCall } from '../cost/price';
import { Tally } from '../cost/tally';
import type { ClientCost } from './digest';
import { type Entry, entriesOf, type History, type Session } from './history';

/** Money in a session's `cost-state` that no record shows. It is dated at the last request before that record. */
export interface Gap {
  entry: Entry;
  usd: number;
}

function gapOf(session: Session, clientCost: ClientCost, models: ModelTable): Gap | undefined {
  const tally = new Tally();
  let last: Entry | undefined;
  for (const entry of entriesOf([session])) {
    const { call } = entry;
    if (call.time > clientCost.until) continue;
    const price = priceCall(call, models);
    // The client may know this price, so the difference would say nothing.
    if (!price) return undefined;
    tally.add(call, price);
    if (!last || call.time > last.call.time) last = entry;
  }
  const usd = gapBetween(clientCost.usd, tally.totals().usd ?? 0);
  return last && usd ? { entry: last, usd } : undefined;
}

export function gapsIn({ sessions }: History, models: ModelTable): Gap[] {
  const seen = new Set<string>();
  return sessions.flatMap((session) => {
    const clientCost = session.files.find(({ source }) => source.role === 'main')?.digest.clientCost;
    // A copy of a conversation repeats its total.
    const key = `${clientCost?.usd} ${clientCost?.until}`;
    if (!clientCost || seen.has(key)) return [];
    seen.add(key);
    return gapOf(session, clientCost, models) ?? [];
  });
}
