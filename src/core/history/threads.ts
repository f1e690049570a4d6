import type { Call } from '../transcript/usage';
import type { Entry, History, Session } from './history';
import { ALL_TIME, includes, type Period } from './periods';

/** The requests of one context, in order. */
export interface ThreadCalls {
  session: Session;
  /** `compaction` holds the calls that wrote a session's summaries. */
  kind: 'main' | 'subagent' | 'compaction';
  agentId: string | undefined;
  calls: Call[];
  /** The places in `calls` of the first request after each compaction. */
  compactedBefore: number[];
}

const agentOf = ({ call, file: { source } }: Entry): string | undefined =>
  source.role === 'subagent' ? source.agentId : call.agentId;

function threadOf(entries: [Entry, ...Entry[]], period: Period): ThreadCalls {
  const [{ session, file }] = entries;
  const agentId = agentOf(entries[0]);
  const marks = file.digest.landmarks.filter(
    (mark) => mark.kind === 'compaction' && mark.agentId === entries[0].call.agentId,
  );
  const calls: Call[] = [];
  const compactedBefore: number[] = [];
  let passed = 0;
  for (const { call, offset } of entries) {
    const before = passed;
    while ((marks[passed]?.offset ?? Infinity) < offset) passed++;
    if (!includes(period, call.time)) continue;
    if (passed > before) compactedBefore.push(calls.length);
    calls.push(call);
  }
  const kind = file.source.role === 'sideCalls' ? 'compaction' : agentId ? 'subagent' : 'main';
  return { session, kind, agentId, calls, compactedBefore };
}

/** Every thread with a request in the period. Together they hold each of its requests once. */
export function threadsIn({ entries }: History, period = ALL_TIME): ThreadCalls[] {
  const threads = new Map<string, [Entry, ...Entry[]]>();
  for (const entry of entries) {
    const key = `${entry.file.path}\n${agentOf(entry) ?? ''}`;
    const thread = threads.get(key);
    if (thread) thread.push(entry);
    else threads.set(key, [entry]);
  }
  return [...threads.values()].map((thread) => threadOf(thread, period)).filter(({ calls }) => calls.length);
}

/** How many requests each of this user's main conversations has, smallest first. */
export const conversationLengths = (history: History): number[] =>
  threadsIn(history)
    .filter(({ kind }) => kind === 'main')
    .map(({ calls }) => calls.length)
    .sort((a, b) => a - b);
