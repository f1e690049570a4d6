import { type Call, supersedes } from '../transcript/usage';
import type { ModelTable } from './models';
import { priceCall } from './price';
import { Tally, type Totals, totalsOf } from './tally';

export interface LedgerEntry {
  call: Call;
  source: 'main' | 'subagent' | 'compaction';
  agentId: string | undefined;
}

export interface SessionCost extends Totals {
  /** How far the client's own total, which includes small calls that no record shows, was above ours. */
  notItemisedUsd: number;
}

const SMALLEST_GAP_USD = 0.0005;

export const gapBetween = (clientUsd: number, itemisedUsd: number): number =>
  clientUsd - itemisedUsd >= SMALLEST_GAP_USD ? clientUsd - itemisedUsd : 0;

/** Every response of one conversation, once, however many records and files repeat it. */
export class Ledger {
  readonly entries = new Map<string, LedgerEntry>();
  private readonly tally = new Tally();
  private readonly byAgent = new Map<string, Tally>();
  private clientCost: { usd: number; until: number } | undefined;
  /** What we had itemised when the client wrote its total; kept so that an append does not sum the ledger again. */
  private itemisedUsd: number | undefined;

  constructor(private readonly models: ModelTable) {}

  add(call: Call, source: LedgerEntry['source'], agentId?: string): void {
    const known = this.entries.get(call.id);
    if (known && !supersedes(call, known.call)) return;
    const entry = { call, source, agentId };
    if (known) this.count(known, -1);
    this.count(entry, 1);
    this.entries.set(call.id, entry);
    if (this.clientCost && call.time <= this.clientCost.until) this.itemisedUsd = undefined;
  }

  /** `until` is the last time on record when the client wrote its total. */
  noteClientCost(usd: number, until: number): void {
    this.clientCost = { usd, until };
    this.itemisedUsd = undefined;
  }

  cost(): SessionCost {
    const totals = this.tally.totals();
    return { ...totals, notItemisedUsd: totals.unpricedRequests ? 0 : this.notItemised() };
  }

  usdOf(agentId: string): number | null {
    return (this.byAgent.get(agentId) ?? new Tally()).totals().usd;
  }

  private count({ call, agentId }: LedgerEntry, sign: 1 | -1): void {
    const price = priceCall(call, this.models);
    this.tally.add(call, price, sign);
    if (!agentId) return;
    const tally = this.byAgent.get(agentId) ?? new Tally();
    tally.add(call, price, sign);
    this.byAgent.set(agentId, tally);
  }

  private notItemised(): number {
    if (!this.clientCost) return 0;
    const { usd, until } = this.clientCost;
    if (this.itemisedUsd === undefined) {
      const calls = [...this.entries.values()].map(({ call }) => call).filter(({ time }) => time <= until);
      this.itemisedUsd = totalsOf(calls, this.models).usd ?? 0;
    }
    return gapBetween(usd, this.itemisedUsd);
  }
}
