import { Conversation } from '../../core/conversation/conversation';
import { needsWholeFile } from '../../core/conversation/reach';
import type { Snapshot } from '../../core/conversation/state';
import { RECENT_REQUESTS } from '../../core/conversation/thread';
import type { ModelTable } from '../../core/cost/models';
import { LONG_TTL_SECONDS } from '../../core/cost/price';
import type { Pricing } from '../../core/cost/quote';
import { LooseEnds } from '../../core/history/loose-ends';
import { bareResponse, representatives } from '../../core/history/outline';
import { sharedTokensIn } from './cold-start';
import { type Excerpts, LEAD_IN } from './excerpts';

/** A cache's longest life, and as long again for renewals that are no requests. */
const POSSIBLY_WARM = 2 * LONG_TTL_SECONDS * 1000;

const LONGEST_OPENING = 255;

/** The opening in full, and then, up to a request, only landmarks and bare responses. */
function outline(excerpts: Excerpts, index: number, conversation: Conversation): void {
  const read = (from: number, to: number) => excerpts.read(from, to, (record) => conversation.add(record, 0));
  const { landmarks } = excerpts.file.digest;
  const isTitled = landmarks.some(({ kind }) => kind === 'customTitle' || kind === 'generatedTitle');
  let opened = 0;
  // Without a title the first typed prompt is one, and a conversation that starts with a command has that later.
  do {
    const next = Math.min(index, opened * 2 + 1);
    read(excerpts.offsetOf(opened), excerpts.offsetOf(next));
    opened = next;
  } while (!isTitled && opened < Math.min(index, LONGEST_OPENING) && !conversation.snapshot().title);

  const [start, end] = [excerpts.offsetOf(opened), excerpts.offsetOf(index)];
  const offsets = landmarks.flatMap(({ offset, agentId }) =>
    !agentId && offset > start && offset < end ? offset : [],
  );
  const calls = representatives(excerpts.requests.slice(opened, index), offsets);
  const parts = [...offsets.map((offset) => ({ offset })), ...calls].sort((a, b) => a.offset - b.offset);
  for (const part of parts) {
    if ('id' in part) conversation.add(bareResponse(part as (typeof calls)[number]), 0);
    else read(part.offset, part.offset + 1);
  }
}

/** The conversation with its tail from request `first` on. `isLoose` says that the tail refers to what was not read. */
function withTail(excerpts: Excerpts, first: number, models: ModelTable) {
  const conversation = new Conversation({ models });
  const index = Math.max(0, first - LEAD_IN);
  if (index) outline(excerpts, index, conversation);
  const ends = new LooseEnds();
  const leadIn = conversation.main.requestCount + LEAD_IN;
  let isLoose = false;
  excerpts.read(excerpts.offsetOf(index), excerpts.file.size, (record) => {
    if (ends.isLoose(record) && conversation.main.requestCount >= leadIn) isLoose = true;
    conversation.add(record, 0);
  });
  return { conversation, isLoose };
}

/**
 * Reads a transcript's opening and its tail in full, and takes what lies between from the digest. The tail is made
 * longer, up to the whole file, whenever a figure of the status could depend on what it leaves out.
 */
export function readSparsely(excerpts: Excerpts, { models, now }: Pricing): Snapshot {
  const { requests } = excerpts;
  const lastByModel = new Map<string, number>();
  requests.forEach(({ model }, index) => {
    if (model !== requests[index + 1]?.model) lastByModel.set(models.get(model).key, index);
  });
  const warm = [...lastByModel.values()].filter((index) => now - (requests[index]?.time || now) < POSSIBLY_WARM);
  const hasOtherCache = warm.some((index) => index < requests.length - 1);
  const compacted = excerpts.file.digest.landmarks.findLast(({ kind, agentId }) => kind === 'compaction' && !agentId);
  const beforeCompaction = requests.findLastIndex(({ offset }) => offset < (compacted?.offset ?? 0));
  const sharedTokens = sharedTokensIn(excerpts, models);

  let first = sharedTokens === undefined ? 0 : Math.min(requests.length - RECENT_REQUESTS, ...warm);
  for (;;) {
    const { conversation, isLoose } = withTail(excerpts, first, models);
    if (first <= LEAD_IN) return conversation.snapshot();
    conversation.main.cache.sharedTokens = sharedTokens ?? 0;
    const snapshot = conversation.snapshot();
    const { setup, images, comingBreak } = snapshot.main;
    const needed = Math.min(
      isLoose && (needsWholeFile(conversation.main) || hasOtherCache || images.unsent) ? 0 : first,
      // Only the first tool that a conversation loads changes its list.
      comingBreak?.cause === 'tools' ? 0 : first,
      // A typed switch back shows when that model's cache expired.
      lastByModel.get(models.get(setup?.model ?? '').key) ?? first,
      // Whether a new image forces old ones out depends on all since the last compaction, and on what that preserved.
      images.unsent ? beforeCompaction - RECENT_REQUESTS : first,
    );
    if (needed === first) return { ...snapshot, main: { ...snapshot.main, requests: requests.length } };
    first = needed;
  }
}
