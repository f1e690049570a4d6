/** What the analysis returns: plain data. A dollar amount is `null` when no price is known; lines count from 1. */

import type { Miss } from '../context/types';
import type { SessionCost } from '../pricing/ledger';
import type { Totals } from '../pricing/tally';

/** In stacking order, the oldest content first. */
export const CATEGORIES = [
  'system',
  'tools',
  'memory',
  'prompts',
  'replies',
  'thinking',
  'toolResults',
  'searchResults',
  'images',
] as const;
export type Category = (typeof CATEGORIES)[number];

export const COST_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'webSearch'] as const;
export type CostKind = (typeof COST_KINDS)[number];

/** A share of the context now, and what it has cost to carry: its tokens over all the requests that sent it. */
export interface Weight {
  tokens: number;
  carriedTokens: number;
  carriedUsd: number | null;
}

export interface CompositionItem extends Weight {
  /** An excerpt or a tool's arguments. Empty when there is none. */
  label: string;
  /** Absent for what no line shows, such as the system prompt. */
  line?: number;
  path?: string;
  /** Requests that have sent it. */
  requests: number;
  /** Above 1 for the entry that stands for a group's remaining small items. */
  count: number;
}

/** `name` is a tool's name or an attachment's type when `named`, and otherwise a key for `describeGroup`. */
export interface CompositionGroup extends Weight {
  name: string;
  named: boolean;
  items: CompositionItem[];
}

/** At every level the children's tokens add up to the parent's, largest first. */
export interface Composition extends Weight {
  categories: (Weight & { category: Category; groups: CompositionGroup[] })[];
  files: (Weight & { path: string; items: number; line: number })[];
  /** The items that lead by tokens or by carrying cost, largest first. */
  heaviest: (CompositionItem & { category: Category; group: string; named: boolean })[];
}

export interface TimelineMark {
  /** The first request after the event. */
  index: number;
  kind: 'compaction' | 'miss' | 'model' | 'rewind';
  /** The new model's name, or the miss's cause. */
  detail?: string;
}

/** The main conversation's requests in the file's order, as columns of equal length. */
export interface Timeline {
  time: number[];
  line: number[];
  /** The request's input, which its categories add up to. */
  tokens: number[];
  context: Record<Category, number[]>;
  usd: Record<CostKind, number[]>;
  /** 1 for a request with no known price, whose `usd` is all 0. */
  unpriced: number[];
  /** Indexes into `labels`: the model's name, the turn's prompt, and the tools that the response called. */
  model: number[];
  prompt: number[];
  tools: number[];
  /** The first is empty. */
  labels: string[];
  marks: TimelineMark[];
}

export interface Breakdown {
  total: SessionCost;
  /** Shares run from 0 to 1. */
  byKind: { kind: CostKind; tokens: number; tokenShare: number; usd: number | null; usdShare: number | null }[];
  byModel: (Totals & { model: string; usdShare: number | null })[];
  bySource: (Totals & { source: 'main' | 'subagent' | 'compaction'; usdShare: number | null })[];
}

/** Over the hour of work that ended at `until`, the last request. */
export interface BurnRate {
  usdPerHour: number | null;
  inputEquivalentsPerHour: number;
  minutes: number;
  until: number;
}

export interface ThreadMiss extends Miss {
  /** Absent in the main conversation. */
  agentId?: string;
}

interface FindingFacts {
  /** What the remedy would have saved. Findings overlap, so their savings do not add up. */
  usd: number | null;
  tokens: number;
  /** Misses, requests, images, results, reads or runs, by kind. */
  count: number;
  /** Where the largest case is in the main transcript. */
  line?: number;
}

export type ResultRemedy = 'delete' | 'summarise' | 'file';

/** `describeFinding` gives each its title and remedy. */
export type Finding = FindingFacts &
  (
    | { kind: 'avoidableMisses'; cause: Miss['cause'] }
    | { kind: 'highContext'; compactAt: number }
    | { kind: 'carriedImages'; requests: number }
    | { kind: 'oversizedResults'; tool: string; action: ResultRemedy; path?: string }
    | { kind: 'repeatedReads'; path: string }
    | { kind: 'unbatchedCalls'; requests: number }
    | { kind: 'undelegatedReading' }
  );

export interface Spread {
  median: number;
  p90: number;
  max: number;
  mean: number;
}

export interface Health {
  requests: number;
  /** Input tokens of a request. The last bucket's `below` is `null`. */
  input: Spread & { buckets: { below: number | null; requests: number }[] };
  /** The share of all input that was read from the cache. */
  cacheReadRatio: number | null;
  /** Tokens added from one request to the next. */
  growth: Spread;
  compactions: number;
  requestsPerCompaction: number | null;
}

export type Policy =
  | { kind: 'compactAt'; tokens: number }
  /** Once the context is over `aboveTokens`, all tool results but the last `keep` are cleared. */
  | { kind: 'clearResults'; keep: number; aboveTokens: number }
  /** Limits in characters. One that is left out stays as it was. */
  | { kind: 'capOutput'; resultCharacters?: number; responseCharacters?: number };

/** The main conversation replayed under a policy, with the same prompts, replies and pauses. */
export interface WhatIf {
  policy: Policy;
  actualUsd: number | null;
  usd: number | null;
  /** Below zero when the policy costs more. */
  savedUsd: number | null;
  /** Compactions made, or results cleared or replaced. */
  events: number;
  actualPeakTokens: number;
  peakTokens: number;
  /** Each request's input under the policy, beside `Timeline.tokens`. */
  tokens: number[];
  /** The Claude Code settings that apply the policy. Empty when it has none. */
  settings: { name: string; value: number }[];
}

export interface Analysis {
  composition: Composition;
  timeline: Timeline;
  breakdown: Breakdown;
  /** `null` before there is a minute of work to measure. */
  burnRate: BurnRate | null;
  /** Of the main conversation and its subagents, oldest first. */
  misses: ThreadMiss[];
  /** Dearest first. */
  findings: Finding[];
  health: Health;
}
