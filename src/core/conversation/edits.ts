import type { Item, Step } from '../context/types';
import type { Tokenizer } from '../pricing/models';
import { tokensOf } from '../tokens/measure';

/** The client states what it cleared at four characters a token. The API's counts in the corpus fell by this much more. */
const CLEARED_PER_STATED = 1.25;

function remove(step: Step, toolUseIds: string[], tokens: number): void {
  step.removed = {
    toolUseIds: [...(step.removed?.toolUseIds ?? []), ...toolUseIds],
    tokens: (step.removed?.tokens ?? 0) + tokens,
  };
}

/** A microcompaction: old tool results leave the context and stay in the file. */
export function clearResults(step: Step, toolUseIds: string[], statedTokens: number): void {
  remove(step, toolUseIds, Math.round(statedTokens * CLEARED_PER_STATED));
}

/** Swaps a tool result for its preview, in `step` or in one of the `earlier` ones, newest first. */
export function replaceResult(step: Step, earlier: Iterable<Step>, preview: Item, tokenizer: Tokenizer): void {
  const { toolUseId = '' } = preview;
  const isResult = (item: Item) => item.kind === 'toolResult' && item.toolUseId === toolUseId;
  const unsent = step.added.findIndex(isResult);
  if (unsent >= 0) {
    step.added[unsent] = preview;
    return;
  }
  for (const { added } of earlier) {
    const sent = added.find(isResult);
    if (!sent) continue;
    // The same swap is written again on a resume.
    if (sent.characters <= preview.characters) return;
    remove(step, [toolUseId], tokensOf(sent.measure, tokenizer));
    step.added.push(preview);
    return;
  }
}
