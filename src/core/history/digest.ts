import type { Call } from '../transcript/usage';

/** A response, and where it stands in its file. */
export interface LoggedCall extends Call {
  /** The byte at which its first line starts. */
  offset: number;
  /** Set when the record itself says that it is a subagent's. */
  agentId: string | undefined;
  /** A copy inside the parent's `progress` record. */
  mirrored: boolean;
}

/** A rare line that still matters long after it was written. What it says is read from the transcript when needed. */
export interface Landmark {
  kind: 'compaction' | 'command' | 'route' | 'clientCost' | 'customTitle' | 'generatedTitle';
  offset: number;
  agentId: string | undefined;
}

/** The client's own total, and the last time on record when it wrote it. */
export interface ClientCost {
  usd: number;
  until: number;
  offset: number;
}

/** All that history needs of one file: numbers, ids and offsets, in the file's order. */
export interface Digest {
  calls: LoggedCall[];
  landmarks: Landmark[];
  clientCost?: ClientCost;
  cwd?: string;
  sessionId?: string;
}

/** Spelled out, because a spread makes objects that are several times slower to build and to read. */
export const logged = (call: Call, offset: number, agentId: string | undefined, mirrored: boolean): LoggedCall => ({
  id: call.id,
  time: call.time,
  model: call.model,
  input: call.input,
  output: call.output,
  cacheRead: call.cacheRead,
  cacheWrite5m: call.cacheWrite5m,
  cacheWrite1h: call.cacheWrite1h,
  fast: call.fast,
  usOnly: call.usOnly,
  webSearches: call.webSearches,
  iterations: call.iterations,
  offset,
  agentId,
  mirrored,
});

/** Timestamps can go backwards, and the total covers every response above it. */
function notBefore(calls: LoggedCall[], cost: ClientCost): ClientCost {
  const above = calls.filter(({ offset, agentId }) => offset < cost.offset && !agentId);
  return { ...cost, until: above.reduce((latest, { time }) => Math.max(latest, time), cost.until) };
}

/** The digest of a file, from those of its consecutive parts. */
export function joinDigests(parts: Digest[]): Digest {
  const calls = ([] as LoggedCall[]).concat(...parts.map((part) => part.calls));
  const clientCost = parts.findLast((part) => part.clientCost)?.clientCost;
  return {
    calls,
    landmarks: parts.flatMap((part) => part.landmarks),
    clientCost: clientCost && notBefore(calls, clientCost),
    cwd: parts.find((part) => part.cwd)?.cwd,
    sessionId: parts.find((part) => part.sessionId)?.sessionId,
  };
}
