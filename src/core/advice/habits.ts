import { quantile } from '../quantile';

/** Requests that sent a pasted image on a warm cache, and how many of them lost it. */
export interface PasteRecord {
  sent: number;
  lost: number;
}

/** What is known of this user from other conversations. */
export interface Habits {
  /** Main-thread requests of each past conversation. */
  lengths?: number[];
  pastes?: PasteRecord;
}

/** Twenty evenly spaced quantiles of the public corpus, which weigh as much as twenty of the user's own conversations. */
const USUAL_LENGTHS = [1, 4, 6, 9, 11, 15, 18, 23, 27, 36, 38, 45, 55, 65, 82, 99, 120, 140, 179, 318];
const USUAL_PASTES: PasteRecord = { sent: 25, lost: 3 };
/** Fewer longer conversations than this say nothing about how long one goes on. */
const ENOUGH_CONVERSATIONS = 3;

/** The median of what was still to come in the conversations that got this far. */
export function requestsLeft(requests: number, { lengths = [] }: Habits = {}): number {
  const left = [...USUAL_LENGTHS, ...lengths].filter((length) => length > requests).map((length) => length - requests);
  // In the corpus, conversations of 200 and 400 requests had a median of about 100 to go.
  if (left.length < ENOUGH_CONVERSATIONS) return Math.min(100, Math.ceil(requests / 2));
  return quantile(left, 0.5, 'upper') ?? 0;
}

export const totalOf = (records: (PasteRecord | undefined)[]): PasteRecord => ({
  sent: records.reduce((sum, record) => sum + (record?.sent ?? 0), 0),
  lost: records.reduce((sum, record) => sum + (record?.lost ?? 0), 0),
});

/** The corpus's record counts for less with each of the user's own pastes, and for nothing after 25. */
export function pasteOdds(...records: (PasteRecord | undefined)[]): { lost: number; of: number } {
  const { sent, lost } = totalOf(records);
  const borrowed = Math.max(0, USUAL_PASTES.sent - sent);
  return { lost: lost + Math.round((borrowed * USUAL_PASTES.lost) / USUAL_PASTES.sent), of: sent + borrowed };
}
