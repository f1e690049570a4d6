import type { Period } from '../history/periods';
import type { ModelTable } from '../pricing/models';
import { priceCall } from '../pricing/price';
import type { Call } from '../transcript/usage';

export interface Spent {
  requests: number;
  /** `null` when any of them has no price, since a part of the cost would make a wrong rate. */
  usd: number | null;
}

export type Spending = (period: Period) => Spent;

/** What this machine spent in any period, from running totals. */
export function spendingOf(calls: Call[], models: ModelTable): Spending {
  const dated = calls.filter(({ time }) => time).sort((a, b) => a.time - b.time);
  const usd = new Float64Array(dated.length + 1);
  const unpriced = new Uint32Array(dated.length + 1);
  dated.forEach((call, index) => {
    const price = priceCall(call, models);
    usd[index + 1] = (usd[index] ?? 0) + (price?.usd ?? 0);
    unpriced[index + 1] = (unpriced[index] ?? 0) + (price ? 0 : 1);
  });

  function countBefore(time: number): number {
    let [low, high] = [0, dated.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((dated[middle]?.time ?? 0) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return ({ start, end }) => {
    const [from, to] = [countBefore(start), countBefore(Math.max(start, end))];
    return { requests: to - from, usd: unpriced[to] === unpriced[from] ? (usd[to] ?? 0) - (usd[from] ?? 0) : null };
  };
}
