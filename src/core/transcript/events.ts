import type { Block } from './blocks';
import type { JsonObject } from './json';
import type { Call } from './usage';

/** One transcript line: where it hangs in the conversation, and what happened. */
export interface TranscriptRecord {
  uuid?: string;
  /** `null` starts a chain; absent means the record does not say. */
  parentUuid?: string | null;
  /** Milliseconds since the epoch, as every time in the core. */
  time?: number;
  version?: string;
  cwd?: string;
  sessionId?: string;
  isSidechain: boolean;
  agentId?: string;
  event: TranscriptEvent;
}

export interface ResponseEvent {
  kind: 'response';
  call: Call;
  blocks: Block[];
  /** Without a stop reason the output count may be a placeholder. */
  stopReason?: string;
  requestRef?: string;
  requestedModel?: string;
  requestedTtlSeconds?: number;
  effort?: string;
  /** The API's own `cache_miss_reason`. */
  missReason?: string;
}

export interface UserEvent {
  kind: 'user';
  /** `local` is a slash command that the client ran itself; it is sent along with the next prompt. */
  origin: 'prompt' | 'results' | 'meta' | 'summary' | 'local' | 'interrupt';
  blocks: Block[];
  outcome?: CommandOutcome;
}

/** What a slash command's output says that it did. */
export type CommandOutcome =
  | { kind: 'model'; model: string; effort?: string; fast?: boolean }
  | { kind: 'effort'; effort: string }
  | { kind: 'fast'; on: boolean }
  | { kind: 'context'; compactWindow: number };

export interface AttachmentEvent {
  kind: 'attachment';
  type: string;
  /** What the model is sent. Older clients do not record it. */
  rendered?: Block[];
  fields: JsonObject;
}

export interface CompactionEvent {
  kind: 'compaction';
  automatic: boolean;
  preTokens: number;
  /** Leaves out the system prompt and tools; 0 when the client does not say. */
  postTokens: number;
  preservedUuids: string[];
}

export interface RequestEvent {
  kind: 'request';
  id: string;
  model?: string;
  effort?: string;
  fast?: boolean;
  shapeHash?: string;
  /** The client asks the API to keep the thinking of earlier turns. */
  keepsThinking?: boolean;
  /** The request whose first `keep` messages this one resends, followed by `tailLength` new ones. */
  base?: string;
  keep: number;
  tailLength: number;
}

export interface ShapeEvent {
  kind: 'shape';
  hash: string;
  system: string[];
  tools: { name: string; definition: string; deferred?: boolean }[];
}

export type TranscriptEvent =
  | ResponseEvent
  | UserEvent
  | AttachmentEvent
  | CompactionEvent
  | RequestEvent
  | ShapeEvent
  | { kind: 'resultsCleared'; toolUseIds: string[]; tokensSaved: number }
  | { kind: 'resultsReplaced'; replacements: { toolUseId: string; text: string }[] }
  /** A client that resumes a conversation closes its unanswered last message with such a row. */
  | { kind: 'requestFailed'; onResume?: boolean }
  | { kind: 'route'; provider?: string }
  | { kind: 'clientCost'; usd: number }
  | { kind: 'title'; title: string; custom: boolean }
  | { kind: 'subagentMessage'; agentId: string; record: TranscriptRecord }
  | { kind: 'sideCallSent'; model: string }
  /** The call's model is the preceding `sideCallSent`'s. */
  | { kind: 'sideCallAnswered'; call: Call }
  /** Not context, but possibly a link in the chain of parents. A recap was made by a request that `readsCache`. */
  | { kind: 'other'; readsCache?: boolean };
