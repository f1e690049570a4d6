import {
  becomesPreview,
  characterLimitOf,
  DEFAULT_CLIENT_LIMITS,
  PREVIEW_CHARACTERS,
  PREVIEW_FRAME_CHARACTERS,
} from '../context/client-limits';
import type { Thread } from '../conversation/thread';
import { groupBy, sumOf } from '../lists';
import type { ContextNode } from './nodes';
import { type Piece, totalOf } from './pieces';
import type { Draft, Rule } from './replay';
import type { Policy } from './types';

type PolicyOf<K> = Extract<Policy, { kind: K }>;

const PREVIEW = PREVIEW_CHARACTERS + PREVIEW_FRAME_CHARACTERS;
/** The note left in place of a cleared result. */
const CLEARED_TOKENS = 10;
/** Compacting and clearing rewrite the cache, so they wait until they free this share of the context. */
const WORTH_FREEING = 0.2;

const isResult = (piece: Piece): boolean => piece.item?.kind === 'toolResult';
const charactersOf = (piece: Piece): number => piece.item?.characters ?? 0;

function cut(draft: Draft, piece: Piece, tokens: number): void {
  draft.cuts.set(piece, tokens);
  draft.tokens = Math.max(0, draft.tokens - tokens);
  draft.events++;
}

/** The summary call reads what is warm and pays plain input for the rest, as `/compact` does. */
export function compactAt(policy: PolicyOf<'compactAt'>, { estimator }: Thread): Rule {
  return (draft) => {
    const { node, tokens, read } = draft;
    if (tokens <= policy.tokens || !node.parent) return;
    const { summaryTokens: output, tokensAfter } = estimator.compactionOf(Math.round(tokens), node.model, node.step);
    if (tokensAfter > tokens * (1 - WORTH_FREEING)) return;
    const counts = { input: tokens - read, cacheRead: read, cacheWrite5m: 0, cacheWrite1h: 0, output };
    draft.calls.push({ ...node.request.call, ...counts, webSearches: 0, iterations: undefined });
    draft.tokens = tokensAfter;
    draft.read = Math.min(read, node.root.baseTokens);
    draft.events++;
  };
}

/** The results that a context still holds: the first `count` of `list`, which later nodes share and add to. */
interface Held {
  list: { piece: Piece; at: number }[];
  count: number;
  tokens: number;
}

/** Everything from the first cleared result on is written again. */
export function clearResults({ keep, aboveTokens }: PolicyOf<'clearResults'>): Rule {
  const heldBy = new Map<ContextNode | undefined, Held>();
  return (draft) => {
    const { node } = draft;
    const before = heldBy.get(node.parent) ?? { list: [], count: 0, tokens: 0 };
    let list = before.count === before.list.length ? before.list : before.list.slice(0, before.count);
    let { tokens } = before;
    if (node.removed.length) {
      const removed = new Set(node.removed.map(({ piece }) => piece));
      list = list.filter(({ piece }) => !removed.has(piece));
      tokens = sumOf(list, ({ piece }) => piece.tokens);
    }
    // A result is seen at least once before it is cleared.
    const old = Math.max(0, Math.min(list.length, list.length + node.pieces.filter(isResult).length - keep));
    const at = draft.tokens - totalOf(node.pieces);
    for (const piece of node.pieces.filter(isResult)) {
      list.push({ piece, at });
      tokens += piece.tokens;
    }
    if (old && draft.tokens > aboveTokens) {
      const kept = list.slice(old);
      const keptTokens = sumOf(kept, ({ piece }) => piece.tokens);
      const size = draft.tokens;
      if (tokens - keptTokens >= size * WORTH_FREEING) {
        for (const { piece } of list.slice(0, old)) cut(draft, piece, Math.max(0, piece.tokens - CLEARED_TOKENS));
        draft.read = Math.min(draft.read, list[0]?.at ?? 0);
        list = kept.map((held) => ({ ...held, at: Math.max(0, held.at - (size - draft.tokens)) }));
        tokens = keptTokens;
      }
    }
    heldBy.set(node, { list, count: list.length, tokens });
  };
}

/** Only fresh results are replaced, so the cache stays as it is. */
export function capOutput({ resultCharacters, responseCharacters = Infinity }: PolicyOf<'capOutput'>): Rule {
  const limits = { ...DEFAULT_CLIENT_LIMITS, resultCharacters: resultCharacters ?? 0 };
  const askedIn = new Map<string | undefined, ContextNode>();
  const seenCharacters = new Map<ContextNode, number>();
  return (draft) => {
    const { node } = draft;
    for (const { item } of node.pieces) if (item?.kind === 'toolCall') askedIn.set(item.toolUseId, node);
    const groups = groupBy(node.pieces.filter(isResult), ({ item }) => askedIn.get(item?.toolUseId) ?? node);
    for (const [response, fresh] of groups) {
      let total = (seenCharacters.get(response) ?? 0) + sumOf(fresh, charactersOf);
      const replace = (piece: Piece) => {
        cut(draft, piece, piece.tokens * (1 - PREVIEW / charactersOf(piece)));
        total -= charactersOf(piece) - PREVIEW;
      };
      const whole: Piece[] = [];
      for (const piece of fresh) {
        const size = { characters: charactersOf(piece), tokens: piece.tokens };
        if (size.characters <= PREVIEW || characterLimitOf(piece.group) === Infinity) continue;
        if (resultCharacters !== undefined && becomesPreview(piece.group, size, limits)) replace(piece);
        else whole.push(piece);
      }
      for (const piece of whole.sort((a, b) => charactersOf(b) - charactersOf(a))) {
        if (total > responseCharacters) replace(piece);
      }
      seenCharacters.set(response, total);
    }
  };
}
