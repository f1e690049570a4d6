import { type CallTable, callAt, joinTables, rowsOf } from './call-table';

/** Where a compaction's line starts. `agentId` is set when the record itself says that it is a subagent's. */
export interface Compaction {
  offset: number;
  agentId?: string;
}

/** The client's own total, and the time of the records just above it. */
export interface ClientCost {
  usd: number;
  until: number;
  offset: number;
}

/** All that history needs of one file: numbers, ids and offsets, in the file's order. */
export interface Digest {
  calls: CallTable;
  compactions: Compaction[];
  /** Where the last title of each kind stands. The index holds no text. */
  titles: { custom?: number; generated?: number };
  clientCost?: ClientCost;
  cwd?: string;
  sessionId?: string;
}

/** The last time on record when the client wrote its total. Timestamps can go backwards, so every response counts. */
export function coveredUntil({ until, offset }: ClientCost, calls: CallTable): number {
  let latest = until;
  for (let row = 0; row < rowsOf(calls); row++) {
    const call = callAt(calls, row);
    if (call.offset < offset && !call.agentId) latest = Math.max(latest, call.time);
  }
  return latest;
}

/** The digest of a file, from those of its consecutive parts. */
export function joinDigests(parts: Digest[]): Digest {
  const [first, second] = parts;
  if (first && !second) return first;
  const opening = parts.find((part) => part.cwd ?? part.sessionId);
  return {
    calls: joinTables(parts.map((part) => part.calls)),
    compactions: parts.flatMap((part) => part.compactions),
    titles: Object.assign({}, ...parts.map((part) => part.titles)),
    clientCost: parts.findLast((part) => part.clientCost)?.clientCost,
    cwd: opening?.cwd,
    sessionId: opening?.sessionId,
  };
}
