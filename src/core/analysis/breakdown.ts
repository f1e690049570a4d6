import { groupBy, sumOf } from '../lists';
import type { Ledger, LedgerEntry } from '../pricing/ledger';
import type { ModelTable } from '../pricing/models';
import { totalsOf } from '../pricing/tally';
import { oneLine } from '../text';
import type { Call } from '../transcript/usage';
import { type Breakdown, type BurnRate, COST_KINDS } from './types';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const SOURCES = ['main', 'subagent', 'compaction'] as const;

/** A response with an advisor is billed to several models. Its searches go with its own. */
function byBilledModel({ call }: LedgerEntry): Call[] {
  if (!call.iterations) return [call];
  return [...groupBy(call.iterations, (part) => part.model)].map(([model, iterations]) => ({
    ...call,
    model,
    iterations,
    webSearches: model === call.model ? call.webSearches : 0,
  }));
}

export function breakdownOf(ledger: Ledger, models: ModelTable): Breakdown {
  const total = ledger.cost();
  const entries = [...ledger.entries.values()];
  const shareOf = (usd: number | null) => (usd === null || !total.usd ? null : usd / total.usd);
  const rowOf = (calls: Call[]) => {
    const totals = totalsOf(calls, models);
    return { ...totals, usdShare: shareOf(totals.usd) };
  };

  const tokensOf = (kind: (typeof COST_KINDS)[number]) => (kind === 'webSearch' ? 0 : total[`${kind}Tokens`]);
  const allTokens = sumOf(COST_KINDS, tokensOf);
  const byKind = COST_KINDS.filter((kind) => kind !== 'webSearch' || total.usdByKind.webSearch).map((kind) => {
    const usd = total.usd === null ? null : total.usdByKind[kind];
    return { kind, tokens: tokensOf(kind), tokenShare: tokensOf(kind) / (allTokens || 1), usd, usdShare: shareOf(usd) };
  });
  const byModel = [...groupBy(entries.flatMap(byBilledModel), (call) => models.get(call.model).name)]
    .map(([name, calls]) => ({ model: oneLine(name), ...rowOf(calls) }))
    .sort((a, b) => (b.usd ?? 0) - (a.usd ?? 0));
  const bySource = SOURCES.map((source) => ({
    source,
    ...rowOf(entries.filter((entry) => entry.source === source).map((entry) => entry.call)),
  })).filter((row) => row.requests);
  return { total, byKind, byModel, bySource };
}

export function burnRateOf(ledger: Ledger, models: ModelTable): BurnRate | null {
  const calls = [...ledger.entries.values()].map((entry) => entry.call);
  const until = calls.reduce((latest, call) => Math.max(latest, call.time), 0);
  const recent = calls.filter((call) => call.time >= until - HOUR);
  const span = until - recent.reduce((earliest, call) => Math.min(earliest, call.time), until);
  if (span < MINUTE) return null;
  const { usd, inputEquivalentTokens } = totalsOf(recent, models);
  return {
    usdPerHour: usd === null ? null : (usd * HOUR) / span,
    inputEquivalentsPerHour: Math.round((inputEquivalentTokens * HOUR) / span),
    minutes: Math.round(span / MINUTE),
    until,
  };
}
