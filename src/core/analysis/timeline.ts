import type { Item } from '../context/types';
import type { Conversation } from '../conversation/conversation';
import { groupBy } from '../lists';
import { priceCall } from '../pricing/price';
import { oneLine } from '../text';
import type { ContextNode, ContextTree, SentNode } from './nodes';
import { apportion } from './pieces';
import { CATEGORIES, COST_KINDS, type Timeline, type TimelineMark } from './types';

const columns = <K extends string>(keys: readonly K[]) =>
  Object.fromEntries(keys.map((key) => [key, [] as number[]])) as Record<K, number[]>;

/** `Read ×3, Bash`. */
function toolsIn(reply: Item[]): string {
  const calls = groupBy(reply, (item) => (item.kind === 'toolCall' ? item.source : undefined));
  return [...calls].map(([name, { length }]) => (length > 1 ? `${name} ×${length}` : name)).join(', ');
}

/** The client puts its own tagged notes before what was typed. */
function promptIn(added: Item[]): string | undefined {
  const prompts = added.filter((item) => item.kind === 'prompt');
  return (prompts.findLast((item) => !item.label?.startsWith('<')) ?? prompts.at(-1))?.label;
}

function marksOf({ step, request, model }: SentNode, before: SentNode | undefined, index: number): TimelineMark[] {
  const marks: TimelineMark[] = [];
  if (step.compaction) marks.push({ index, kind: 'compaction' });
  else if (step.rewound) marks.push({ index, kind: 'rewind' });
  if (before && before.model.key !== model.key) marks.push({ index, kind: 'model', detail: oneLine(model.name) });
  if (request.miss && !step.compaction) marks.push({ index, kind: 'miss', detail: request.miss.cause });
  return marks;
}

export function timelineOf({ nodes }: ContextTree, { options }: Conversation): Timeline {
  const timeline: Timeline = {
    ...columns(['time', 'line', 'tokens', 'unpriced', 'model', 'prompt', 'tools']),
    context: columns(CATEGORIES),
    usd: columns(COST_KINDS),
    labels: [''],
    marks: [],
  };
  const known = new Map([['', 0]]);
  const labelled = (text: string): number => {
    const index = known.get(text) ?? timeline.labels.push(oneLine(text, 120)) - 1;
    known.set(text, index);
    return index;
  };
  const prompts = new Map<ContextNode | undefined, number>();

  for (const [index, node] of nodes.entries()) {
    const { request, step, tokens } = node;
    const price = priceCall(request.call, options.models);
    const parts = apportion(node.sums, tokens);
    const typed = promptIn(step.added);
    const prompt = typed === undefined ? (prompts.get(node.parent ?? nodes[index - 1]) ?? 0) : labelled(typed);
    prompts.set(node, prompt);
    timeline.time.push(request.call.time);
    timeline.line.push(request.line);
    timeline.tokens.push(tokens);
    timeline.model.push(labelled(node.model.name));
    timeline.prompt.push(prompt);
    timeline.tools.push(labelled(toolsIn(request.reply)));
    for (const [at, category] of CATEGORIES.entries()) timeline.context[category].push(parts[at] ?? 0);
    for (const kind of COST_KINDS) timeline.usd[kind].push(price?.[kind] ?? 0);
    timeline.unpriced.push(price ? 0 : 1);
    timeline.marks.push(...marksOf(node, nodes[index - 1], index));
  }
  return timeline;
}
