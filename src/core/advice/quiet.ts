import type { MissCause } from '../context/types';
import type { Advice, AdviceKind } from './types';

/** An entry in the list of what one conversation's user has been notified. `shrunk` marks a compaction or rewind. */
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
const SAME_SWITCH_MS = 1000;
const GUARD_ASKS: readonly AdviceKind[] = ['switch', 'paste', 'cold'];
const OFFERS_COMPACT: readonly NotificationEntry['kind'][] = [
  'switch',
  'paste',
  'cold',
  'expiring',
  'nearLimit',
  'payback',
];
const FOREWARNED_BY: Partial<Record<MissCause, readonly NotificationEntry['kind'][]>> = {
  expiry: ['cold'],
  upgrade: ['cold'],
  model: ['switch', 'cold'],
  effort: ['switch'],
  fast: ['switch'],
  image: ['paste'],
};

function isNews(advice: Advice, notified: NotificationEntry[], { now, guardAskedAt = 0 }: Listener): boolean {
  const sinceShrunk = notified.slice(notified.findLastIndex(({ kind }) => kind === 'shrunk') + 1);
  const atThisSize = sinceShrunk.filter(({ tokens }) => advice.tokens < tokens * GROWN);
  // Subagents expire one after another, and do not shrink with the main conversation.
  if (advice.kind === 'subagents') {
    return !notified.some(
      ({ kind, tokens, at }) => kind === 'subagents' && (now - at < HOUR || advice.tokens < tokens * GROWN),
    );
  }
  // A switch that was undone and made again is a new one.
  const since = advice.kind === 'switch' ? (advice.dueAt ?? 0) - SAME_SWITCH_MS : 0;
  if (atThisSize.some(({ kind, facts, at }) => kind === advice.kind && facts === advice.facts && at >= since))
    return false;
  // Other advice to compact has already said that the context is large.
  if (advice.kind === 'payback') return !atThisSize.some(({ kind }) => OFFERS_COMPACT.includes(kind));
  if (advice.kind !== 'miss') return true;
  const isRecent = ({ at }: { at: number }) => now - at < HOUR;
  if (notified.some((entry) => entry.kind === 'miss' && entry.facts === advice.facts && isRecent(entry))) return false;
  // A miss that the user was warned of, or asked about, was their choice.
  const warnings = FOREWARNED_BY[advice.miss.cause];
  return (
    !warnings ||
    !(isRecent({ at: guardAskedAt }) || notified.some((entry) => warnings.includes(entry.kind) && isRecent(entry)))
  );
}

/** Whether it can wait for another notification to go. The rest is lost with the user's next send, or the cache. */
export const canWait = ({ kind }: Advice): boolean => !['switch', 'paste', 'cold', 'expiring'].includes(kind);

/** Why a piece of advice stays in the status bar, for the log. Nothing when it is worth a notification. */
export function whyQuiet(advice: Advice, notified: NotificationEntry[], listener: Listener): string | undefined {
  if (advice.dueAt === undefined) return 'not due';
  if (advice.dueAt < listener.watchingSince) return 'from before start-up';
  if (listener.muted.includes(advice.kind)) return 'muted';
  if (listener.guardHolds && GUARD_ASKS.includes(advice.kind)) return 'left to the guard';
  return isNews(advice, notified, listener) ? undefined : 'told';
}

/** Picks at most one notification from the standing advice. */
export function decide(standing: Advice[], notified: NotificationEntry[], listener: Listener): Decision {
  const { now, tokens } = listener;
  const last = notified.findLast(({ kind }) => kind !== 'subagents');
  const hasShrunk = last !== undefined && last.kind !== 'shrunk' && tokens < last.tokens * SHRUNK;
  const marks: NotificationEntry[] = hasShrunk ? [{ kind: 'shrunk', facts: '', tokens, at: now }] : [];
  const [notify, ...others] = standing.filter((advice) => !whyQuiet(advice, [...notified, ...marks], listener));
  // Other advice to compact that is due now stays in the status bar, and does not follow as a second notification.
  const saysCompact = ({ kind }: Advice) => OFFERS_COMPACT.includes(kind);
  const spoken = notify ? [notify, ...(saysCompact(notify) ? others.filter(saysCompact) : [])] : [];
  return { notify, record: [...marks, ...spoken.map(({ kind, facts, tokens }) => ({ kind, facts, tokens, at: now }))] };
}
