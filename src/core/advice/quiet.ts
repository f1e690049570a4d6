import { RULES, type Subject } from './rules';
import { ADVICE_KINDS, type Advice, type AdviceKind } from './types';

/** An entry in one conversation's list of notifications. `shrunk` stands for a compaction or rewind. */
export interface NotificationEntry {
  kind: AdviceKind | 'shrunk';
  facts: string;
  tokens: number;
  at: number;
}

export interface Listener {
  now: number;
  /** The main conversation's size. */
  tokens: number;
  /** What came due before this is an old event. */
  watchingSince: number;
  /** Snoozed or turned off. */
  muted: readonly AdviceKind[];
  /** The guard will hold the next send as things stand, and the user is asked once. */
  guardHolds?: boolean;
  /** When the guard last named a price. */
  guardAskedAt?: number;
}

/** A notification to show, if any, and the entries to add to the list. */
export interface Decision {
  notify?: Advice;
  record: NotificationEntry[];
}

const GROWN = 1.5;
const SHRUNK = 0.6;
const HOUR = 3_600_000;
/** The settings and the transcript show one switch at times this far apart, at most. */
const SAME_EVENT_MS = 1000;

/** False for `shrunk`, and for a kind that only another version knows. */
const isAbout = (subject: Subject, { kind }: Pick<NotificationEntry, 'kind'>): boolean =>
  ADVICE_KINDS.some((known) => known === kind && RULES[known].about === subject);
const saysCompact = (entry: Pick<NotificationEntry, 'kind'>): boolean => isAbout('context', entry);

function isNews(advice: Advice, notified: NotificationEntry[], { now, guardAskedAt = 0 }: Listener): boolean {
  const { about, repeats } = RULES[advice.kind];
  const shrunkAt = about === 'subagents' ? -1 : notified.findLastIndex(({ kind }) => kind === 'shrunk');
  const atThisSize = notified.slice(shrunkAt + 1).filter(({ tokens }) => advice.tokens < tokens * GROWN);
  const recent = notified.filter(({ at }) => now - at < HOUR);
  const isSame = ({ kind, facts }: NotificationEntry) => kind === advice.kind && facts === advice.facts;
  const since = repeats === 'whenRedone' ? (advice.dueAt ?? 0) - SAME_EVENT_MS : 0;
  if (atThisSize.some((entry) => isSame(entry) && entry.at >= since)) return false;
  if (repeats === 'hourly' && recent.some(isSame)) return false;
  if (repeats === 'unlessImplied' && atThisSize.some(saysCompact)) return false;
  const wasWarned = (warning: AdviceKind) => now - guardAskedAt < HOUR || recent.some(({ kind }) => kind === warning);
  return !advice.forewarnedBy?.some(wasWarned);
}

/** Why a piece of advice stays in the status bar, for the log. Nothing when it is worth a notification. */
export function whyQuiet(advice: Advice, notified: NotificationEntry[], listener: Listener): string | undefined {
  if (advice.dueAt === undefined) return 'not due';
  if (advice.dueAt < listener.watchingSince) return 'from before start-up';
  if (listener.muted.includes(advice.kind)) return 'muted';
  if (listener.guardHolds && RULES[advice.kind].deadline === 'send') return 'left to the guard';
  return isNews(advice, notified, listener) ? undefined : 'told';
}

/** Picks at most one notification from the standing advice. */
export function decide(standing: Advice[], notified: NotificationEntry[], listener: Listener): Decision {
  const { now, tokens } = listener;
  const last = notified.findLast((entry) => !isAbout('subagents', entry));
  const hasShrunk = last !== undefined && last.kind !== 'shrunk' && tokens < last.tokens * SHRUNK;
  const shrunk: NotificationEntry[] = hasShrunk ? [{ kind: 'shrunk', facts: '', tokens, at: now }] : [];
  const [notify, ...others] = standing.filter((advice) => !whyQuiet(advice, [...notified, ...shrunk], listener));
  // Other advice to compact that is due now stays in the status bar, and does not follow as a second notification.
  const spoken = notify ? [notify, ...(saysCompact(notify) ? others.filter(saysCompact) : [])] : [];
  return {
    notify,
    record: [...shrunk, ...spoken.map(({ kind, facts, tokens }) => ({ kind, facts, tokens, at: now }))],
  };
}
