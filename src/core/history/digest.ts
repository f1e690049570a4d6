import { type CallTable, callAt, joinTables, rowsOf } from './call-table';

/** A rare line that still matters long after it was written. What it says is read from the transcript when needed. */
export interface Landmark {
  kind: 'compaction' | 'command' | 'shape' | 'route' | 'customTitle' | 'generatedTitle';
  offset: number;
  /** Set when the record itself says that it is a subagent's. */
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
  landmarks: Landmark[];
  clientCost?: ClientCost;
  cwd?: string;
  sessionId?: string;
}

/** These are written again and again, and only the last of each counts. */
const REPLACED: Landmark['kind'][] = ['route', 'customTitle', 'generatedTitle'];

export function withoutOutdated(landmarks: Landmark[]): Landmark[] {
  const nameOf = ({ kind, agentId }: Landmark) => (agentId ? kind + agentId : kind);
  const last = new Map(landmarks.map((mark) => [nameOf(mark), mark]));
  return landmarks.filter((mark) => !REPLACED.includes(mark.kind) || last.get(nameOf(mark)) === mark);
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
    landmarks: withoutOutdated(parts.flatMap((part) => part.landmarks)),
    clientCost: parts.findLast((part) => part.clientCost)?.clientCost,
    cwd: opening?.cwd,
    sessionId: opening?.sessionId,
  };
}
