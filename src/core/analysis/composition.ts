import { groupBy, sumOf } from '../lists';
import type { Carrying } from './carrying';
import { type ContextTree, chainTo, piecesIn, sizeAt } from './nodes';
import { apportion } from './pieces';
import type { Composition, CompositionItem, Weight } from './types';

const SHOWN = { items: 30, files: 100, heaviest: 20 };

type Entry = Composition['heaviest'][number];

const largestFirst = <T extends Weight>(parts: T[]): T[] => parts.sort((a, b) => b.tokens - a.tokens);

/** The leaders by tokens and by carrying cost, largest first. */
function leaders<T extends Weight>(parts: T[], count: number): T[] {
  const dearest = [...parts].sort((a, b) => (b.carriedUsd ?? b.carriedTokens) - (a.carriedUsd ?? a.carriedTokens));
  return largestFirst([...new Set([...largestFirst(parts).slice(0, count), ...dearest.slice(0, count)])]);
}

export function compositionOf({ next }: ContextTree, carrying: Carrying): Composition {
  const weightOf = (parts: Weight[]): Weight => ({
    tokens: sumOf(parts, (part) => part.tokens),
    carriedTokens: sumOf(parts, (part) => part.carriedTokens),
    carriedUsd: carrying.known(sumOf(parts, (part) => part.carriedUsd ?? 0)),
  });
  const itemsOf = (group: Entry[]): CompositionItem[] => {
    const shown = new Set(leaders(group, SHOWN.items));
    const rest = group.filter((entry) => !shown.has(entry));
    const items: CompositionItem[] = [...shown].map(({ category: _, group: __, named: ___, ...item }) => item);
    const requests = rest.reduce((most, entry) => Math.max(most, entry.requests), 0);
    return rest.length ? [...items, { ...weightOf(rest), label: '', requests, count: rest.length }] : items;
  };

  const placed = piecesIn(chainTo(next));
  const sizes = apportion(
    placed.map((part) => sizeAt(part, next)),
    next.tokens,
  );
  const entries = placed.flatMap((part, index): Entry[] => {
    const { category, group, named, item, label = item?.label ?? '' } = part.piece;
    const { requests, tokens: carriedTokens, usd } = carrying.of(part);
    const tokens = sizes[index] ?? 0;
    const weight = { tokens, carriedTokens: Math.round(carriedTokens), carriedUsd: carrying.known(usd) };
    return tokens
      ? [{ category, group, named, label, line: item?.line, path: item?.path, requests, count: 1, ...weight }]
      : [];
  });

  const categories = [...groupBy(entries, (entry) => entry.category)].map(([category, inCategory]) => {
    const groups = [...groupBy(inCategory, ({ group, named }) => `${named}${group}`).values()].map((group) => ({
      name: group[0].group,
      named: group[0].named,
      ...weightOf(group),
      items: itemsOf(group),
    }));
    return { category, ...weightOf(groups), groups: largestFirst(groups) };
  });
  const files = [...groupBy(entries, (entry) => entry.path)].map(([path, items]) => ({
    path,
    ...weightOf(items),
    items: items.length,
    line: largestFirst(items)[0]?.line ?? 1,
  }));
  return {
    ...weightOf(categories),
    categories: largestFirst(categories),
    files: leaders(files, SHOWN.files),
    heaviest: leaders(entries, SHOWN.heaviest),
  };
}
