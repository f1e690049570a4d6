import type { Call } from '../transcript/usage';
import { idsOf, type LoggedCall } from './call-table';
import type { History, IndexedSession, SessionFile } from './history';
import { ALL_TIME, includes } from './periods';

/** The requests of one context, in order. */
export interface ThreadCalls {
  session: IndexedSession;
  /** `compaction` holds the calls that wrote a session's summaries. */
  kind: 'main' | 'subagent' | 'compaction';
  agentId: string | undefined;
  calls: Call[];
  /** The places in `calls` of the first request after each compaction. */
  compactedBefore: number[];
}

const agentOf = (call: LoggedCall, { source }: SessionFile): string | undefined =>
  source.role === 'subagent' ? source.agentId : call.agentId;

const kindOf = (call: LoggedCall, file: SessionFile): ThreadCalls['kind'] =>
  file.source.role === 'sideCalls' ? 'compaction' : agentOf(call, file) ? 'subagent' : 'main';

/** Every thread with a request in the period. Together they hold each of its requests once. */
export function threadsIn({ entries }: History, period = ALL_TIME): ThreadCalls[] {
  const threads: ThreadCalls[] = [];
  let current: SessionFile | undefined;
  let ids: string[] | undefined;
  /** The current file's threads, each with the offsets of the compactions that it has yet to pass. */
  const open = new Map<string | undefined, { thread: ThreadCalls; compactions: number[] }>();
  entries.forEach((call, session, file, row) => {
    if (file !== current) {
      [current, ids] = [file, undefined];
      open.clear();
    }
    const agentId = agentOf(call, file);
    let state = open.get(agentId);
    if (!state) {
      const own = file.digest.compactions.filter((compaction) => compaction.agentId === call.agentId);
      const thread = { session, kind: kindOf(call, file), agentId, calls: [], compactedBefore: [] };
      state = { thread, compactions: own.map(({ offset }) => offset) };
      open.set(agentId, state);
      threads.push(thread);
    }
    const { thread, compactions } = state;
    const isCompacted = (compactions[0] ?? Infinity) < call.offset;
    if (isCompacted) state.compactions = compactions.filter((offset) => offset > call.offset);
    if (!includes(period, call.time)) return;
    if (isCompacted) thread.compactedBefore.push(thread.calls.length);
    ids ??= idsOf(file.digest.calls);
    call.id = ids[row] as string;
    thread.calls.push(call);
  });
  return threads.filter(({ calls }) => calls.length);
}

/** How many requests each of this user's main conversations has, smallest first. */
export function conversationLengths({ entries }: History): number[] {
  const lengths = new Map<IndexedSession, number>();
  entries.forEach((call, session, file) => {
    if (kindOf(call, file) === 'main') lengths.set(session, (lengths.get(session) ?? 0) + 1);
  });
  return [...lengths.values()].sort((a, b) => a - b);
}
