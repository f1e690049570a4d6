import type { SessionCost } from '../pricing/ledger';
import type { ModelTable } from '../pricing/models';
import { priceCall } from '../pricing/price';
import { Tally } from '../pricing/tally';
import { gapsIn } from './gaps';
import { type Group, type Grouping, grouperFor } from './groupings';
import type { History } from './history';
import { ALL_TIME, includes, type Period } from './periods';

export interface ReportRow extends Group, SessionCost {
  /** The times of its first and last request; 0 when none has a timestamp. */
  firstAt: number;
  lastAt: number;
}

export interface Report {
  by: Grouping;
  totals: SessionCost;
  /** Projects and models by cost, dearest first. The others by time, latest last. */
  rows: ReportRow[];
}

export interface ReportOptions {
  by: Grouping;
  models: ModelTable;
  period?: Period;
}

export function reportOf(history: History, { by, models, period = ALL_TIME }: ReportOptions): Report {
  const groupOf = grouperFor(by, history, models);
  const sums = new Map<Group, { tally: Tally; firstAt: number; lastAt: number; notItemisedUsd: number }>();
  history.entries.forEach((call, session) => {
    if (!includes(period, call.time)) return;
    const group = groupOf(call, session);
    let sum = sums.get(group);
    if (!sum) {
      sum = { tally: new Tally(), firstAt: call.time, lastAt: call.time, notItemisedUsd: 0 };
      sums.set(group, sum);
    }
    sum.tally.add(call, priceCall(call, models));
    if (call.time > sum.lastAt) sum.lastAt = call.time;
    if (!sum.firstAt || (call.time && call.time < sum.firstAt)) sum.firstAt = call.time;
  });

  let notItemised = 0;
  for (const { call, session, usd } of gapsIn(history, models)) {
    if (!includes(period, call?.time ?? 0)) continue;
    notItemised += usd;
    // No record says which model made those calls.
    const sum = by === 'model' || !call ? undefined : sums.get(groupOf(call, session));
    if (sum) sum.notItemisedUsd += usd;
  }

  const all = new Tally();
  for (const { tally } of sums.values()) all.merge(tally);
  const rows = [...sums].map(([group, { tally, ...rest }]) => ({ ...group, ...tally.totals(), ...rest }));
  const byCost = by === 'project' || by === 'model';
  rows.sort((a, b) => (byCost ? (b.usd ?? 0) - (a.usd ?? 0) : a.lastAt - b.lastAt) || (a.key < b.key ? -1 : 1));
  return { by, totals: { ...all.totals(), notItemisedUsd: notItemised }, rows };
}
