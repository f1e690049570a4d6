import type { SessionCost } from '../pricing/ledger';
import type { Calibration } from '../tokens/sum';
import type { Images, Miss } from './types';

/** The size of the next request's input. `tokens` is `exact + estimated`. */
export interface ContextSize {
  tokens: number;
  exact: number;
  estimated: number;
  upper: number;
}

/** What a request is sent with. A change to any of it can lose the cache. */
export interface Setup {
  /** The model's id, with `[1m]` where that is known. */
  model: string;
  effort?: string;
  fast: boolean;
  version?: string;
  shapeHash?: string;
}

/** What one model's last request left in that model's cache. */
export interface CacheEntry extends Setup {
  tokens: number;
  startedAt: number;
  ttlSeconds: number;
}

export interface PrefixChange {
  cause: 'tools' | 'system';
  /** `+added`, `-removed`, and changed ones by their bare names. */
  tools: string[];
}

/** What the transcript shows of the limits on the current model's context. */
export interface LimitEvidence {
  /** The largest input sent. */
  peak: number;
  /** From the output of `/context`. */
  reportedWindow?: number;
  /** The size at the last automatic compaction. */
  compactedAt?: number;
}

/** A change of model or effort that the transcript does not show yet. */
export interface UnrecordedSwitch {
  model?: string;
  effort?: string;
  at: number;
  /** Otherwise it may have been made in another conversation, and the figures leave it out. */
  isCertain: boolean;
}

/** The main conversation or one subagent, as plain data that does not depend on the time. */
export interface ThreadState {
  /** For the next request: a typed `/model` or `/effort` already shows here. Absent before any model is known. */
  setup: Setup | undefined;
  /** A typed effort stays through a change of model. Otherwise each model has its own. */
  chosenEffort?: string;
  /** When a command last set each of these. */
  chosenAt: { model?: number; effort?: number; fast?: number };
  unrecorded?: UnrecordedSwitch;
  /** In the next request's tokenizer, as are the other sizes here. */
  context: ContextSize;
  /** The part of the context that the last request had in its cache. */
  cachedTokens: number;
  /** What a fresh conversation starts at: the system prompt, tools and memory. */
  baseTokens: number;
  /** If it were compacted now: the summary's size, and the context after it. */
  compaction: { summaryTokens: number; tokensAfter: number };
  /** Tokens of this conversation's text on the newer tokenizer for each token on the older. */
  tokenizerRatio: number;
  /** How this conversation's text differs from the fitted model. `estimateText` takes it. */
  calibration?: Calibration;
  /** Most recent last. */
  caches: CacheEntry[];
  /** The start of the context that other conversations were seen to keep warm. */
  sharedTokens?: number;
  /** A change that the next request brings to what is cached, and the tokens before it. */
  comingBreak?: { cause: 'tools' | 'system' | 'history'; keptTokens: number };
  /** Only while it is among the recent requests. */
  lastMiss?: Miss;
  usOnly: boolean;
  provider?: string;
  /** Counts those not yet sent too, which `unsent` gives. */
  images: Images & { unsent: number };
  /** Prompts with a pasted image that were sent on a warm cache, and those that lost it. */
  pastes: { sent: number; lost: number };
  /** Means over recent requests. `growth` includes `output`. */
  typical: { growth: number; output: number };
  limits: LimitEvidence;
  requests: number;
  lastRequestId?: string;
  /** `working` from a prompt until the turn ends. */
  activity: 'idle' | 'working';
  lastPromptAt?: number;
  /** The last prompt with its images and named files, while it is among the recent requests. */
  lastPromptTokens: number;
  lastEventAt?: number;
}

export interface SubagentState extends ThreadState {
  id: string;
  usd: number | null;
}

/** A whole conversation as plain data: what crosses threads, and what every figure and quote is computed from. */
export interface Snapshot {
  sessionId?: string;
  cwd?: string;
  title?: string;
  main: ThreadState;
  /** The most recently active ones. */
  subagents: SubagentState[];
  cost: SessionCost;
  badLines: number;
}
