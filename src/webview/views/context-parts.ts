import type { Category, Composition, CompositionItem, Weight } from '../../core/analysis/types';
import { describeCategory, describeGroup } from '../../core/analysis/words';
import { formatCount, formatTokens } from '../../core/format';
import { oneLine } from '../../core/text';
import { t } from '../host';
import { pathEnd, usd } from '../words';

/** A category, a tool or an item, in one shape. */
export interface ContextPart extends Weight {
  key: string;
  name: string;
  category: Category;
  parts?: ContextPart[];
  line?: number;
  path?: string;
}

export function nameOfItem({ count, path, label }: CompositionItem, group: string): string {
  if (count > 1) return t('{0} smaller items', formatCount(count));
  return path ? pathEnd(path, 2) : oneLine(label, 120) || group;
}

export const partsOf = ({ categories }: Composition): ContextPart[] =>
  categories.map(({ category, groups, ...weight }) => ({
    ...weight,
    category,
    key: category,
    name: describeCategory(category, t),
    parts: groups.map(({ items, ...group }) => {
      const name = describeGroup(group, t);
      const parts = items.map((item, index) => ({ ...item, category, key: `${index}`, name: nameOfItem(item, name) }));
      return { ...group, category, key: `${group.named} ${group.name}`, name, parts };
    }),
  }));

/** The parts that `keys` lead through, as far as they still exist. */
export function trailOf(parts: ContextPart[] | undefined, [key, ...rest]: string[]): ContextPart[] {
  const part = parts?.find((candidate) => candidate.key === key);
  return part ? [part, ...trailOf(part.parts, rest)] : [];
}

export type Measure = 'tokens' | 'carried';

/** Without a price, what was carried is measured in tokens. */
export const sizeOf = (weight: Weight, measure: Measure): number =>
  measure === 'tokens' ? weight.tokens : (weight.carriedUsd ?? weight.carriedTokens);

export const describeCarried = ({ carriedUsd, carriedTokens }: Weight): string =>
  carriedUsd === null ? t('{0} tokens', formatTokens(carriedTokens)) : usd(carriedUsd);

export const largestFirst = <Row extends Weight>(rows: Row[], measure: Measure): Row[] =>
  rows.toSorted((a, b) => sizeOf(b, measure) - sizeOf(a, measure));
