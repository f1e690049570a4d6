import type { Item, ItemKind, Step } from '../context/types';
import type { Tokenizer } from '../pricing/models';
import { estimateText, tokensOf } from '../tokens/measure';
import type { ShapeEvent } from '../transcript/events';
import type { Category } from './types';

/** Groups that are not named after a tool or an attachment's type. */
export type GroupKey = ItemKind | 'systemPrompt' | 'base' | 'definitions' | 'unrecorded' | 'kept';

/** A part of the context, sized as it was when first sent. */
export interface Piece {
  category: Category;
  group: string;
  named: boolean;
  tokens: number;
  item?: Item;
  label?: string;
}

const CATEGORY_OF: Record<ItemKind, Category> = {
  prompt: 'prompts',
  summary: 'prompts',
  reminder: 'system',
  memory: 'memory',
  toolDefinition: 'tools',
  toolResult: 'toolResults',
  image: 'images',
  reply: 'replies',
  thinking: 'thinking',
  toolCall: 'replies',
};
const SEARCH_TOOL = /^(WebSearch|web_search|Grep|Glob|mcp__.*search.*)$/i;
const SKILL_OPENING = 'Base directory for this skill';
/** Prompts typed during a turn, and what a prompt mentioned or had selected. */
const PROMPT_ATTACHMENT = /^(queued_command|file|directory|selected_lines_in_ide)$/;
/** Items grow to fill what the API counted, up to this. Beyond it lies something that no record shows. */
const PLAUSIBLE = { factor: 3, tokens: 500 };

export const totalOf = (parts: { tokens: number }[]): number => parts.reduce((sum, part) => sum + part.tokens, 0);

export const unnamed = (category: Category, group: GroupKey, tokens: number, label?: string): Piece => ({
  category,
  group,
  named: false,
  tokens,
  label,
});

function categoryOf({ kind, source = '', label, searchResult }: Item): Category {
  if (searchResult || (kind === 'toolResult' && SEARCH_TOOL.test(source))) return 'searchResults';
  if (kind === 'reminder' && label?.startsWith(SKILL_OPENING)) return 'memory';
  return kind === 'reminder' && PROMPT_ATTACHMENT.test(source) ? 'prompts' : CATEGORY_OF[kind];
}

export function estimated(items: Item[], tokenizer: Tokenizer): Piece[] {
  return items.map((item) => {
    const { kind, source } = item;
    const category = categoryOf(item);
    const tokens = Math.max(0, tokensOf(item.measure, tokenizer));
    return {
      category,
      group: source ?? (category === 'memory' ? category : kind),
      named: source !== undefined,
      tokens,
      item,
    };
  });
}

/** Scales pieces, in place, to add up to `tokens`. */
export function scaleTo(pieces: Piece[], tokens: number): Piece[] {
  const total = totalOf(pieces);
  for (const piece of pieces) piece.tokens = total ? (piece.tokens * tokens) / total : tokens / pieces.length;
  return pieces;
}

/** As `scaleTo`, with what the pieces cannot plausibly hold given to `rest`. */
export function scaleWithin(pieces: Piece[], tokens: number, rest: Piece): Piece[] {
  const total = totalOf(pieces);
  if (pieces.length && tokens <= total * PLAUSIBLE.factor + PLAUSIBLE.tokens) return scaleTo(pieces, tokens);
  return [...pieces, { ...rest, tokens: tokens - total }];
}

/** The previous response. Thinking is what its output count holds beyond the visible text. */
export function replyPieces({ reply, from }: Step, tokenizer: Tokenizer): Piece[] {
  const pieces = estimated(reply, tokenizer);
  const thinking = pieces.filter((piece) => piece.category === 'thinking');
  const visible = totalOf(pieces) - totalOf(thinking);
  const output = from?.call.output ?? 0;
  // Without a stop reason, a count below the visible text is a placeholder.
  if (!from?.stopReason && output < visible) return pieces;
  if (!thinking.length || output <= visible) return scaleTo(pieces, output);
  scaleTo(thinking, output - visible);
  return pieces;
}

/** What every request starts with. Only a client that records its request shapes lets it be split. */
export function basePieces(tokens: number, shape: ShapeEvent | undefined, tokenizer: Tokenizer): Piece[] {
  if (!shape) return [unnamed('system', 'base', tokens)];
  const size = (text: string) => estimateText(text, tokenizer).tokens;
  const tools = shape.tools.filter((tool) => !tool.deferred);
  const pieces = [
    unnamed('system', 'systemPrompt', size(shape.system.join('\n'))),
    ...tools.map((tool) => unnamed('tools', 'definitions', size(tool.definition), tool.name)),
  ];
  return scaleWithin(pieces, tokens, unnamed('system', 'unrecorded', 0));
}

/** Whole numbers in the proportions of `shares` that add up to `total`. */
export function apportion(shares: number[], total: number): number[] {
  const sum = shares.reduce((a, b) => a + b, 0) || 1;
  let [exact, given] = [0, 0];
  return shares.map((share) => {
    exact += share;
    const part = Math.round((exact / sum) * total) - given;
    given += part;
    return part;
  });
}
