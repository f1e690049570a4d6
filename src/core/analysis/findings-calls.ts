import { startsTurn } from '../estimate/steps';
import { sumOf } from '../lists';
import { ratesFor } from '../pricing/price';
import type { Carrying } from './carrying';
import { isEdit } from './findings-content';
import { type ContextTree, placedIn, type SentNode } from './nodes';
import type { Finding } from './types';

const READING_TOOL = /^(Read|Grep|Glob|LS|WebFetch|WebSearch)$/;
const SHORTEST_RUN = 3;
const WORTH_DELEGATING_TOKENS = 15_000;
const REPORT_TOKENS = 1500;

/** The tools whose results this request was the first to send, if they all only read. */
function readingIn({ step }: SentNode): string[] {
  const tools = step.reply.flatMap((item) => (item.kind === 'toolCall' ? [item.source ?? ''] : []));
  return !startsTurn(step) && tools.every((tool) => READING_TOOL.test(tool)) ? tools : [];
}

/** Unbroken runs of requests with the same key. */
function runsOf(nodes: SentNode[], keyOf: (node: SentNode) => unknown): SentNode[][] {
  const runs: SentNode[][] = [];
  let runKey: unknown;
  for (const node of nodes) {
    const key = keyOf(node);
    const run = runs.at(-1);
    if (key && key === runKey && run?.at(-1) === node.parent) run?.push(node);
    else if (key) runs.push([node]);
    runKey = key;
  }
  return runs.filter((run) => run.length >= SHORTEST_RUN);
}

const ratesAt = ({ model, tokens, request }: SentNode) => ratesFor(model, tokens, request.call);

/** Calls of different tools often depend on each other, as a Read on a Grep, so a run is of one tool. */
export function unbatchedCalls({ nodes }: ContextTree, carrying: Carrying): Finding[] {
  const runs = runsOf(nodes, (node) => {
    const tools = readingIn(node);
    return tools.length === 1 && tools[0];
  });
  const spared = runs.flatMap((run) => run.slice(0, -1));
  const longest = runs.sort((a, b) => b.length - a.length)[0];
  if (!longest) return [];
  const usd = carrying.known(sumOf(spared, (node) => node.request.call.cacheRead * (ratesAt(node)?.cacheRead ?? 0)));
  const tokens = sumOf(spared, (node) => node.request.call.cacheRead);
  const line = longest[0]?.step.from?.line;
  return [{ kind: 'unbatchedCalls', usd, tokens, count: runs.length, requests: spared.length, line }];
}

/** A subagent pays for its own start and leaves a report. Files that were then edited had to be read here anyway. */
export function undelegatedReading(tree: ContextTree, carrying: Carrying): Finding[] {
  const edited = new Set(placedIn(tree.nodes).flatMap((placed) => (isEdit(placed) && placed.piece.item?.path) || []));
  const cases = runsOf(tree.nodes, (node) => readingIn(node).length > 0).flatMap((run) => {
    const last = run.at(-1);
    const results = run.flatMap((node) => node.pieces.filter(({ item }) => item?.kind === 'toolResult'));
    const tokens = sumOf(results, (piece) => (edited.has(piece.item?.path ?? '') ? 0 : piece.tokens));
    if (!last || tokens < WORTH_DELEGATING_TOKENS) return [];
    const rates = ratesAt(last);
    const start = rates ? last.root.baseTokens * rates.cacheWrite5m + REPORT_TOKENS * rates.output : 0;
    const usd = (tokens - REPORT_TOKENS) * carrying.after(last).usd - start;
    return usd > 0 || !carrying.priced ? [{ usd, tokens, line: run[0]?.step.from?.line }] : [];
  });
  const dearest = cases.sort((a, b) => b.usd - a.usd)[0];
  if (!dearest) return [];
  const usd = carrying.known(sumOf(cases, (run) => run.usd));
  const tokens = sumOf(cases, (run) => run.tokens);
  return [{ kind: 'undelegatedReading', usd, tokens, count: cases.length, line: dearest.line }];
}
