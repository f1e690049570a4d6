import type { Miss, MissCause } from '../context/types';
import type { History } from '../history/history';
import { includes, type Period } from '../history/periods';
import { threadsIn } from '../history/threads';
import { groupBy, sumOf } from '../lists';
import type { ModelTable } from '../pricing/models';
import { type Totals, totalsOf } from '../pricing/tally';
import { type Call, inputOf } from '../transcript/usage';
import type { PlanComparison } from './plan-use';

/** One 5-hour block in figures. It holds no text from a transcript, so it is safe to give to anyone. */
export interface BlockUsage extends Period {
  totals: Totals;
  /** `name` is empty for all models outside the price table: their ids can name an account or a company. */
  byModel: (Totals & { name: string })[];
  conversations: number;
  subagents: { count: number; totals: Totals };
  peakTokens: number;
  misses: { cause: MissCause; count: number; tokens: number; extraUsd: number | null }[];
  plan?: PlanComparison;
}

function missesByCause(misses: Miss[], block: Period): BlockUsage['misses'] {
  // A resumed conversation repeats the misses of its original.
  const once = [...new Map(misses.map((miss) => [miss.requestId, miss])).values()];
  const inBlock = once.filter(({ time }) => includes(block, time));
  return [...groupBy(inBlock, ({ cause }) => cause)]
    .map(([cause, group]) => ({
      cause,
      count: group.length,
      tokens: sumOf(group, ({ tokens }) => tokens),
      extraUsd: group.some(({ extraUsd }) => extraUsd === null) ? null : sumOf(group, ({ extraUsd }) => extraUsd ?? 0),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

export function blockUsageOf(history: History, block: Period, misses: Miss[], models: ModelTable): BlockUsage {
  const threads = threadsIn(history, block);
  const calls = threads.flatMap((thread) => thread.calls);
  const subagents = threads.filter(({ kind }) => kind === 'subagent');
  const subagentCalls = subagents.flatMap((thread) => thread.calls);
  const publicName = ({ model }: Call) => {
    const { key, name, input } = models.get(model);
    return input !== undefined && name !== key ? name : '';
  };
  return {
    ...block,
    totals: totalsOf(calls, models),
    byModel: [...groupBy(calls, publicName)]
      .map(([name, group]) => ({ name, ...totalsOf(group, models) }))
      .sort((a, b) => (b.usd ?? 0) - (a.usd ?? 0)),
    conversations: new Set(threads.map(({ session }) => session)).size,
    subagents: { count: subagents.length, totals: totalsOf(subagentCalls, models) },
    peakTokens: calls.reduce((peak, call) => Math.max(peak, inputOf(call)), 0),
    misses: missesByCause(misses, block),
  };
}
