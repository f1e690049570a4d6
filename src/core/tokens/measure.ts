import type { Tokenizer } from '../pricing/models';
import { RecentMap } from '../recent-map';
import type { Block } from '../transcript/blocks';
import type { ShapeEvent } from '../transcript/events';
import { jsonOf } from '../transcript/json';
import { imageTokensOf, pdfTokensOf } from './media';
import { composed, withPlainNewlines } from './normalize';
import { type FeatureCounts, scan } from './scan';
import { type Calibration, marginOf, Sum } from './sum';

/** What a piece of content is counted by, on any tokenizer. Only `tokens/` and `estimate/` look inside. */
export interface Measure {
  text?: FeatureCounts;
  /** What sort of text it is: a file type, a tool's output, a prompt. */
  style?: string;
  /** What it costs beside its text, such as a block's framing, by name and count. */
  framing?: Record<string, number>;
  /** Tokens that follow from a published rule: images and PDFs. */
  media?: Record<Tokenizer, number>;
  /** The media's count is a range, not a formula. */
  rough?: boolean;
}

export interface Estimate {
  tokens: number;
  upper: number;
}

/** A signature holds the whole thinking, encrypted, after a header of about this length. */
const SIGNATURE_HEADER = 200;

export const textOf = (blocks: Block[]): string =>
  blocks.map((block) => ('text' in block ? block.text : '')).join('\n');

function styleOfFile(path: string | undefined): string | undefined {
  const extension = /\.([a-z\d]{1,10})$/i.exec(path?.slice(-12) ?? '')?.[1]?.toLowerCase();
  return extension && `file.${extension.replace(/^json[lc5]$/, 'json').replace(/^yml$/, 'yaml')}`;
}

/** A tool's parameter is written as it is when it is a string, and as JSON otherwise. */
const written = (value: unknown): string => (typeof value === 'string' ? value : jsonOf(value));

/** Most blocks are framed like many before them, and an object with computed keys is slow to make and to save. */
const sharedFramings = new RecentMap<string, Measure['framing']>(1000);

function sharedFraming(key: string, make: () => Measure['framing']): Measure['framing'] {
  if (!sharedFramings.get(key)) sharedFramings.set(key, make());
  return sharedFramings.get(key);
}

/** `role` says whose text it is: a `reply`, a `prompt`, a `reminder`. */
export function measureBlock(block: Block, role = 'prompt'): Measure {
  switch (block.type) {
    case 'text':
      return {
        text: scan(composed(block.text)),
        style: role,
        framing: sharedFraming(role, () => ({ [`text.${role}`]: 1 })),
      };
    case 'image':
      return { media: imageTokensOf(block.base64), framing: { image: 1 } };
    case 'pdf':
      return { media: pdfTokensOf(block.base64), rough: true };
    case 'toolReference':
      return { framing: { definition: 1, [`definition.${block.name}`]: 1 } };
    case 'thinking':
      // The text is a summary or empty, so the signature's length says more.
      return block.signatureLength > SIGNATURE_HEADER
        ? { framing: { thinking: 1, signature: (block.signatureLength - SIGNATURE_HEADER) / 100 } }
        : { text: scan(block.text), style: 'reply', framing: { thinking: 1 } };
    case 'toolUse': {
      const parameters = Object.entries(block.input).map(([name, value]) => `${name}\n${written(value)}`);
      const { length: parameter } = parameters;
      const framing = sharedFraming(`${parameter} ${block.name}`, () => ({
        call: 1,
        [`call.${block.name}`]: 1,
        parameter,
      }));
      return { text: scan([block.name, ...parameters].join('\n')), style: 'call', framing };
    }
    case 'toolResult':
      return measureToolResult(block.content, block.isError);
  }
}

/** The result's text. Its images and loaded tools are measured as blocks of their own. */
export function measureToolResult(content: Block[], isError: boolean, tool = 'unknown', path?: string): Measure {
  const text = textOf(content);
  const name = isError ? 'result.error' : `result.${tool}`;
  const framing = text
    ? sharedFraming(name, () => ({ result: 1, [name]: 1 }))
    : { result: 1, [name]: 1, 'result.empty': 1 };
  return { text: scan(text), style: (tool === 'Read' && styleOfFile(path)) || `tool.${tool}`, framing };
}

/** The system prompt and tool definitions. */
export function measureShape({ system, tools }: ShapeEvent): Measure {
  const text = [...system, ...tools.map((tool) => tool.definition)].join('\n');
  return { text: scan(text), style: 'shape', framing: { toolUseRules: tools.length ? 1 : 0 } };
}

/** Without `calibration`, before any adaptation to a conversation. */
export const tokensOf = (measure: Measure, tokenizer: Tokenizer, calibration?: Calibration): number =>
  Math.round(new Sum(tokenizer).add(measure).tokens(calibration));

/** The one size of a paste or a file's text. `path` tells the file's type, and `calibration` is a conversation's. */
export function estimateText(text: string, tokenizer: Tokenizer, path?: string, calibration?: Calibration): Estimate {
  if (!text) return { tokens: 0, upper: 0 };
  const counts = scan(composed(withPlainNewlines(text)));
  const sum = new Sum(tokenizer).add({ text: counts, style: styleOfFile(path) ?? 'prompt' });
  const tokens = Math.max(Math.round(sum.tokens(calibration)), 1);
  return { tokens, upper: tokens + Math.ceil(marginOf(sum, calibration)) };
}
