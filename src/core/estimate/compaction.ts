import type { Step } from '../conversation/history';

/** Medians of the public corpus, on the older tokenizer. */
const USUAL = { summary: 4000, restoredFile: 1700 };
const SHORTEST_SUMMARY = 300;
/** A short conversation's summary is about this share of it. */
const SUMMARY_SHARE = 0.2;
const RESTORED_FILES = 5;

/** On the older tokenizer, as is `conversationTokens`, which leaves out the system prompt and tools. */
export const summaryTokensOf = (conversationTokens: number): number =>
  Math.min(USUAL.summary, SHORTEST_SUMMARY + Math.round(Math.max(0, conversationTokens) * SUMMARY_SHARE));

/** After a compaction the client sends the last few files that were worked on again. On the older tokenizer. */
export function restoredTokensOf(steps: Iterable<Step>): number {
  const paths = new Set<string>();
  for (const { reply } of steps) {
    for (const { path } of reply) if (path) paths.add(path);
    if (paths.size >= RESTORED_FILES) break;
  }
  return Math.min(paths.size, RESTORED_FILES) * USUAL.restoredFile;
}
