import { groupBy, sumOf } from '../lists';
import type { Carrying } from './carrying';
import { type ContextTree, type Placed, sizeAt } from './nodes';
import type { Finding, ResultRemedy } from './types';

const LONG_CARRIED_REQUESTS = 50;
const OVERSIZED_TOKENS = 8000;
/** A preview or a summary in place of an oversized result. */
const STAND_IN_TOKENS = 1000;
const SMALLEST_READ_TOKENS = 200;
const PROSE_TOOL = /^(Read|WebFetch|Task|Agent|TaskOutput)$/;

export const isEdit = ({ piece: { item } }: Placed): boolean =>
  item?.kind === 'toolCall' && /^(Edit|MultiEdit|Write|NotebookEdit)$/.test(item.source ?? '');

interface Case extends Placed {
  usd: number;
}

function factsOf(cases: [Case, ...Case[]], carrying: Carrying) {
  const dearest = cases.reduce((a, b) => (b.usd > a.usd ? b : a));
  return {
    usd: carrying.known(sumOf(cases, ({ usd }) => usd)),
    tokens: sumOf(cases, ({ piece }) => piece.tokens),
    count: cases.length,
    line: dearest.piece.item?.line,
    path: dearest.piece.item?.path,
  };
}

/** The saving is all but the first sending, which is when the image was looked at. */
export function carriedImages(placed: Placed[], carrying: Carrying): Finding[] {
  const [first, ...others] = placed.flatMap((image) => {
    if (image.piece.category !== 'images') return [];
    const { requests, usd } = carrying.of(image);
    return requests < LONG_CARRIED_REQUESTS ? [] : [{ ...image, requests, usd: usd - carrying.firstUsd(image) }];
  });
  if (!first) return [];
  const { path: _, ...facts } = factsOf([first, ...others], carrying);
  const requests = others.reduce((most, image) => Math.max(most, image.requests), first.requests);
  return [{ kind: 'carriedImages', requests, ...facts }];
}

/** A read is stale, and could be deleted, once the whole file has been written or read again. */
export function oversizedResults(placed: Placed[], carrying: Carrying): Finding[] {
  const latest = new Map<string | undefined, Placed>();
  const cases = [...placed].reverse().flatMap((result): (Case & { remedy: ResultRemedy })[] => {
    const { piece, node } = result;
    const { item } = piece;
    const isWrite = item?.kind === 'toolCall' && item.source === 'Write';
    if (item?.kind !== 'toolResult' && !isWrite) return [];
    const newer = item.path ? (latest.get(item.path) ?? latest.get(`${item.path}\n${item.label}`)) : undefined;
    const isLarge = !isWrite && piece.tokens >= OVERSIZED_TOKENS;
    if (isWrite || isLarge) latest.set(isWrite ? item.path : `${item.path}\n${item.label}`, result);
    if (!isLarge) return [];
    const carried = carrying.of(result).usd;
    if (newer?.node.root === node.root) {
      const usd = Math.min(carried, sizeAt(result, newer.node) * carrying.after(newer.node).usd);
      return [{ ...result, remedy: 'delete', usd }];
    }
    const remedy = PROSE_TOOL.test(piece.group) ? 'summarise' : 'file';
    return [{ ...result, remedy, usd: carried * (1 - STAND_IN_TOKENS / piece.tokens) }];
  });
  return [...groupBy(cases, ({ piece, remedy }) => `${remedy} ${piece.group}`).values()].map((group) => ({
    kind: 'oversizedResults',
    tool: group[0].piece.group,
    action: group[0].remedy,
    ...factsOf(group, carrying),
  }));
}

/** The same call gave a result of the same length while the first was still in the context. */
export function repeatedReads({ nodes }: ContextTree, carrying: Carrying): Finding[] {
  const reads = new Map<string, Set<string>>();
  const repeats: Case[] = [];
  for (const node of nodes) {
    if (!node.parent || node.step.rewound) reads.clear();
    for (const { piece } of node.removed) reads.delete(piece.item?.path ?? '');
    for (const piece of node.pieces) {
      const { item } = piece;
      if (!item?.path) continue;
      if (isEdit({ piece, node })) reads.delete(item.path);
      if (item.source !== 'Read' || item.kind === 'toolCall' || piece.tokens < SMALLEST_READ_TOKENS) continue;
      const key = `${item.characters} ${item.label}`;
      const known = reads.get(item.path) ?? new Set();
      if (known.has(key)) repeats.push({ piece, node, usd: carrying.of({ piece, node }).usd });
      reads.set(item.path, known.add(key));
    }
  }
  return [...groupBy(repeats, ({ piece }) => piece.item?.path)].map(([path, group]) => ({
    kind: 'repeatedReads',
    ...factsOf(group, carrying),
    path,
  }));
}
