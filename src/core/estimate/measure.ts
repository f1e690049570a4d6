import type { Tokenizer } from '../cost/models';
import type { Block } from '../transcript/blocks';
import type { AttachmentEvent } from '../transcript/events';
import { leavesOf } from '../transcript/json';
import { imageSizeOf, imageTokens } from './images';

/** What a piece of content is counted by, on any tokenizer. Only `estimate/` looks inside. */
export type Measure = Record<Tokenizer, number>;

export interface Estimate {
  tokens: number;
  upper: number;
}

const ofLength = (characters: number): Measure => ({ old: characters / 2.9, new: characters / 2.1 });
const textOf = (blocks: Block[]): string => blocks.map((block) => ('text' in block ? block.text : '')).join('');

export function measureBlock(block: Block): Measure {
  if (block.type === 'toolUse') return ofLength(leavesOf(block.input).join('').length);
  if (block.type !== 'image') return ofLength(textOf([block]).length);
  const size = imageSizeOf(Uint8Array.from(atob(block.base64.slice(0, 4096)), (letter) => letter.charCodeAt(0)));
  return size ? { old: imageTokens(size, 'old'), new: imageTokens(size, 'new') } : { old: 1500, new: 2500 };
}

export const measureToolResult = (
  block: Extract<Block, { type: 'toolResult' }>,
  _tool?: string,
  _path?: string,
): Measure => ofLength(textOf(block.content).length);

export const measureAttachment = ({ rendered = [] }: AttachmentEvent): Measure => ofLength(textOf(rendered).length);

/** Before any adaptation to a conversation. */
export const tokensOf = (measure: Measure, tokenizer: Tokenizer): number => Math.round(measure[tokenizer]);

/** `path` tells the file's type. */
export function estimateText(text: string, tokenizer: Tokenizer, _path?: string): Estimate {
  const tokens = tokensOf(ofLength(text.length), tokenizer);
  return { tokens, upper: Math.ceil(tokens * 1.25) };
}
