import type { MissCause } from '../context/types';
import type { Conversation } from '../conversation/conversation';
import { groupBy, sumOf } from '../lists';
import type { Carrying } from './carrying';
import { unbatchedCalls, undelegatedReading } from './findings-calls';
import { carriedImages, oversizedResults, repeatedReads } from './findings-content';
import { type ContextTree, placedIn } from './nodes';
import type { Finding, ThreadMiss } from './types';
import { whatIf } from './what-if';

const SMALLEST_USD = 0.01;
const MOST_OF_A_KIND = 5;
const UNAVOIDABLE: MissCause[] = ['compaction', 'history', 'unknown'];
/** The points at which windows of 400k, 300k, 200k and 150k compact. */
const COMPACT_POINTS = [367_000, 267_000, 167_000, 117_000];
const LONG_STRETCH = 20;
/** Each compaction loses detail, so a later one wins when it gets this share of the best saving. */
const NEARLY_BEST = 0.8;

function avoidableMisses(misses: ThreadMiss[]): Finding[] {
  const byCause = groupBy(misses, ({ cause }) => (UNAVOIDABLE.includes(cause) ? undefined : cause));
  return [...byCause].map(([cause, group]) => ({
    kind: 'avoidableMisses',
    cause,
    usd: group.some((miss) => miss.extraUsd !== null) ? sumOf(group, (miss) => miss.extraUsd ?? 0) : null,
    tokens: sumOf(group, (miss) => miss.tokens),
    count: group.length,
    line: group.filter((miss) => !miss.agentId).sort((a, b) => b.tokens - a.tokens)[0]?.line,
  }));
}

function highContext(conversation: Conversation, tree: ContextTree): Finding[] {
  const options = COMPACT_POINTS.flatMap((compactAt): Finding[] => {
    const above = tree.nodes.filter((node) => node.tokens > compactAt);
    if (above.length < LONG_STRETCH) return [];
    const { savedUsd: usd, tokens: sizes } = whatIf(conversation, { kind: 'compactAt', tokens: compactAt }, tree);
    const tokens = sumOf(tree.nodes, (node) => node.tokens) - sumOf(sizes, (size) => size);
    return [{ kind: 'highContext', compactAt, usd, tokens, count: above.length, line: above[0]?.request.line }];
  });
  const saving = ({ usd, tokens }: Finding) => usd ?? tokens;
  const best = Math.max(...options.map(saving));
  return options.filter((option) => saving(option) >= best * NEARLY_BEST).slice(0, 1);
}

export function findingsOf(
  conversation: Conversation,
  tree: ContextTree,
  carrying: Carrying,
  misses: ThreadMiss[],
): Finding[] {
  const placed = placedIn(tree.nodes);
  const all = [
    ...avoidableMisses(misses),
    ...highContext(conversation, tree),
    ...carriedImages(placed, carrying),
    ...oversizedResults(placed, carrying),
    ...repeatedReads(tree, carrying),
    ...unbatchedCalls(tree, carrying),
    ...undelegatedReading(tree, carrying),
  ];
  const ranked = all
    .filter(({ usd, tokens }) => (usd === null ? tokens > 0 : usd >= SMALLEST_USD))
    .map((finding) => ({ ...finding, tokens: Math.round(finding.tokens) }))
    .sort((a, b) => (b.usd ?? 0) - (a.usd ?? 0) || b.tokens - a.tokens);
  const shown = new Set([...groupBy(ranked, ({ kind }) => kind).values()].flatMap((of) => of.slice(0, MOST_OF_A_KIND)));
  return ranked.filter((finding) => shown.has(finding));
}
