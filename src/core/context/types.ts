import type { Measure } from '../tokens/measure';
import type { CompactionEvent, RequestEvent } from '../transcript/events';
import type { Call } from '../transcript/usage';

/** No figure of the gauge depends on the content of older steps, so the state stays small. */
export const RECENT_REQUESTS = 48;

export type ItemKind =
  | 'prompt'
  | 'summary'
  | 'reminder'
  | 'memory'
  | 'toolDefinition'
  | 'toolResult'
  | 'image'
  | 'reply'
  | 'thinking'
  | 'toolCall';

/** One piece of context. It holds counts, never the text. */
export interface Item {
  kind: ItemKind;
  measure: Measure;
  /** Characters of text, or of base64 for an image or a PDF. */
  characters: number;
  /** The transcript line, from 1. */
  line: number;
  /** The tool's name, or an attachment's type. */
  source?: string;
  toolUseId?: string;
  path?: string;
  /** It holds `search_result` blocks. */
  searchResult?: boolean;
  /** A short excerpt for people. Only with `keepHistory`. */
  label?: string;
}

export interface Images {
  count: number;
  base64Bytes: number;
  /** The context's size before the first of them, which is what an eviction leaves cached. */
  tokensBefore: number;
}

/** All that joins the context between one request and the next. */
export interface Step {
  /** Absent at the start of a conversation and after a compaction. */
  from: Request | undefined;
  compaction?: CompactionEvent;
  /** How many files the client is expected to send again after that compaction. */
  restoredFiles?: number;
  /** The blocks of `from`'s response. */
  reply: Item[];
  /** Everything else since that response's first record. */
  added: Item[];
  /** Earlier tool results that the client took out of the context during this step. */
  removed?: { toolUseIds: string[]; tokens: number };
  /** The step began with a rewind, or with a parent that is not on record. */
  rewound?: boolean;
  /** The client's record of the request that ends the step, while it is on its way. */
  sending?: RequestEvent;
  /** Images already in the context when the step began. */
  images: Images;
}

export interface Request {
  call: Call;
  /** The step that led here. Without `keepHistory`, only recent requests have it. */
  step: Step | undefined;
  /** The blocks of its response. `Estimator.outputOf` gives their tokens. */
  reply: Item[];
  line: number;
  startedAt: number;
  ttlSeconds: number;
  /** The model's id as asked for, which can carry `[1m]`. */
  model: string;
  stopReason?: string;
  effort?: string;
  version?: string;
  missReason?: string;
  /** The id of the client's own record of sending it, and that record. */
  requestRef?: string;
  sent?: RequestEvent;
  miss?: Miss;
  /** The oldest images, which the client left out of this request and all later ones. */
  droppedImages?: number;
}

export type MissCause =
  | 'expiry'
  | 'model'
  | 'effort'
  | 'fast'
  | 'tools'
  | 'system'
  | 'image'
  | 'upgrade'
  | 'compaction'
  | 'subagent wake-up'
  | 'history'
  | 'unknown';

/** A request that paid again for tokens that the cache held. */
export interface Miss {
  requestId: string;
  time: number;
  line: number;
  cause: MissCause;
  /** `certain` rests on the API's diagnostics or the client's records, and `likely` on inference. */
  certainty: 'certain' | 'likely' | 'unknown';
  tokens: number;
  /** Over reading them from a warm cache. */
  extraUsd: number | null;
  /** The tools that changed, or the models, efforts or versions before and after. */
  detail?: string;
  /** Since the start of the request before. */
  idleSeconds: number;
}

export const NO_IMAGES: Images = { count: 0, base64Bytes: 0, tokensBefore: 0 };
