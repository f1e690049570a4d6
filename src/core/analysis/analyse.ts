import type { Conversation } from '../conversation/conversation';
import { breakdownOf, burnRateOf } from './breakdown';
import { Carrying } from './carrying';
import { compositionOf } from './composition';
import { findingsOf } from './findings';
import { healthOf } from './health';
import type { ContextTree } from './nodes';
import { timelineOf } from './timeline';
import { treeOf } from './tree';
import type { Analysis, ThreadMiss } from './types';

export function missesOf({ main, subagents }: Conversation): ThreadMiss[] {
  const ofSubagents = [...subagents].flatMap(([agentId, { thread }]) =>
    thread.requests.flatMap(({ miss }) => (miss ? [{ ...miss, agentId }] : [])),
  );
  return [...main.requests.flatMap(({ miss }) => miss ?? []), ...ofSubagents].sort((a, b) => a.time - b.time);
}

/** Everything that is shown about a conversation made with `keepHistory`. */
export function analyse(conversation: Conversation, tree: ContextTree = treeOf(conversation)): Analysis {
  const { ledger, options } = conversation;
  const carrying = new Carrying(tree);
  const misses = missesOf(conversation);
  const calls = tree.nodes.map((node) => node.request.call);
  const compactedBefore = [...tree.nodes, tree.next].flatMap(({ step }, index) => (step.compaction ? [index] : []));
  return {
    composition: compositionOf(tree, carrying),
    timeline: timelineOf(tree, conversation),
    breakdown: breakdownOf(ledger, options.models),
    burnRate: burnRateOf(ledger, options.models),
    misses,
    findings: findingsOf(conversation, tree, carrying, misses),
    health: healthOf([{ calls, compactedBefore }]),
  };
}
