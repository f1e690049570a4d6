import { CATEGORIES, COST_KINDS } from '../../core/analysis/types';
import { describeCategory, describeCostKind } from '../../core/analysis/words';
import type { Stack } from '../../core/dashboard/timeline-patch';
import { t } from '../host';

/** One colour of a chart. `key` is also its CSS variable. */
export interface Series {
  key: string;
  name: string;
}

export const SERIES: Record<Stack, Series[]> = {
  context: CATEGORIES.map((key) => ({ key, name: describeCategory(key, t) })),
  usd: COST_KINDS.map((key) => ({ key, name: describeCostKind(key, t) })),
};
