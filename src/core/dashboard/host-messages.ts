import type { AdviceKind, Offer } from '../advice/types';
import type { Breakdown, BurnRate, Composition, Finding, Health, ThreadMiss, WhatIf } from '../analysis/types';
import type { CacheOutlook } from '../cost/cache';
import type { Quote } from '../cost/quote';
import type { PlanReading } from '../guard/plan';
import type { Grouping } from '../history/groupings';
import type { Period } from '../history/periods';
import type { ReportRow } from '../history/report';
import type { TypedReading } from '../plan/plan-use';
import type { BlockUsage } from '../plan/usage';
import type { Totals } from '../pricing/tally';
import type { Status } from '../status';
import type { TimelinePatch } from './timeline-patch';
import type { Destination } from './views';

/** Written into the page, so that the first paint is already in the user's language. */
export interface PageOptions {
  bundle?: Record<string, string>;
}

export interface PasteQuote extends Quote {
  addedTokens: number;
  /** The upper bound would pass the auto-compact point, or the model's window. */
  overflows?: 'compactAt' | 'window';
}

/** The conversation on show, at one moment. */
export interface Now {
  path: string;
  title?: string;
  folder?: string;
  status: Status;
  /** False while older parts are still being read, so that the cost is not yet known. */
  complete: boolean;
  badLines: number;
  advice: {
    kind: AdviceKind;
    text: string;
    warning: boolean;
    offers: (Offer & { label: string })[];
  }[];
  planLimits: PlanReading[];
  paste?: PasteQuote;
}

export interface SubagentRow {
  id: string;
  label: string;
  modelName?: string;
  /** Of its last request. */
  line?: number;
  tokens: number;
  requests: number;
  usd: number | null;
  cache: CacheOutlook;
  wakeUsd: number | null;
}

export interface HistoryRow extends ReportRow {
  title?: string;
}

/** What the worker finds. The host passes it on unread. */
export type WorkerMessage =
  /** All that follows is about this transcript. */
  | { type: 'transcript'; path: string | undefined }
  | { type: 'failed'; reason: string | undefined }
  | { type: 'timeline'; patch: TimelinePatch }
  | { type: 'burnRate'; burnRate: BurnRate | null }
  | { type: 'cost'; breakdown: Breakdown; misses: ThreadMiss[]; missCount: number }
  | { type: 'context'; composition: Composition }
  | { type: 'subagents'; rows: SubagentRow[] }
  | { type: 'savings'; findings: Finding[]; whatIf: Omit<WhatIf, 'tokens'> }
  | { type: 'scan'; state: 'running' | 'cancelled'; share: number }
  | {
      type: 'history';
      by: Grouping;
      /** In any period. */
      isEmpty: boolean;
      totals: Totals;
      rows: HistoryRow[];
      rowCount: number;
      health: Health;
      unreadable: number;
    }
  | { type: 'explain'; blocks: (Period & { usd: number | null })[]; usage?: BlockUsage; typed?: TypedReading };

export type HostMessage =
  | WorkerMessage
  | { type: 'navigate'; view: Destination }
  /** Sent every second, and the page's only clock, so that a hidden page has nothing running. */
  | { type: 'now'; at: number; past: boolean; now?: Now; absence?: string };
