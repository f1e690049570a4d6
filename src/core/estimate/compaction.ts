import type { ThreadState } from '../context/state';
import type { Item, Step } from '../context/types';
import type { Tokenizer } from '../pricing/models';
import { convertTokens } from '../tokens/tokenizers';
import { isAttachment } from './steps';

/** Medians of the public corpus, on the older tokenizer. */
const USUAL = { summary: 4000, restoredFile: 1700, shortestSummary: 300 };
/** A short conversation's summary is about this share of it. */
const SUMMARY_SHARE = 0.2;
const RESTORED_FILES = 5;

function summaryTokensOf(conversationTokens: number, tokenizer: Tokenizer): number {
  const usual = (tokens: number) => convertTokens(tokens, 'old', tokenizer);
  return Math.min(usual(USUAL.summary), usual(USUAL.shortestSummary) + Math.round(conversationTokens * SUMMARY_SHARE));
}

const restoredTokensOf = (files: number, tokenizer: Tokenizer): number =>
  convertTokens(files * USUAL.restoredFile, 'old', tokenizer);

/** After a compaction the client sends the last few files that were worked on again. */
export function filesToRestore(steps: Iterable<Step>): number {
  const paths = new Set<string>();
  for (const { reply } of steps) {
    for (const { path } of reply) if (path) paths.add(path);
    if (paths.size >= RESTORED_FILES) break;
  }
  return Math.min(paths.size, RESTORED_FILES);
}

export function ifCompacted(
  tokens: number,
  base: number,
  files: number,
  tokenizer: Tokenizer,
): ThreadState['compaction'] {
  const summaryTokens = summaryTokensOf(Math.max(0, tokens - base), tokenizer);
  return { summaryTokens, tokensAfter: Math.min(tokens, base + summaryTokens + restoredTokensOf(files, tokenizer)) };
}

/**
 * What a compaction left in the context beyond the records that follow it. Newer clients state the size of its
 * messages. Older ones record the summary alone, and not the files that they restore.
 */
export function unrecordedAfter(step: Step, tokenizer: Tokenizer, tokensOf: (item: Item) => number): number {
  const { compaction, added, restoredFiles = 0 } = step;
  if (!compaction) return 0;
  const summary = added.findIndex((item) => item.kind === 'summary');
  if (compaction.postTokens) {
    const prompt = added.findIndex((item, index) => index > summary && item.kind === 'prompt');
    const own = prompt < 0 ? added : added.slice(0, prompt);
    return Math.max(
      0,
      own.reduce((left, item) => left - tokensOf(item), compaction.postTokens),
    );
  }
  const awaited = summary < 0 ? summaryTokensOf(compaction.preTokens || Number.POSITIVE_INFINITY, tokenizer) : 0;
  return awaited + (added.some(isAttachment) ? 0 : restoredTokensOf(restoredFiles, tokenizer));
}
