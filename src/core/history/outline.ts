import { lostTokens } from '../cost/misses';
import { LONG_TTL_SECONDS, SHORT_TTL_SECONDS } from '../cost/price';
import type { TranscriptRecord } from '../transcript/events';
import { inputOf } from '../transcript/usage';
import { type CallTable, callAt, idsOf, type LoggedCall } from './call-table';

/** The main conversation's requests, each at its first record. */
export function mainRequestsOf(table: CallTable): Map<string, LoggedCall> {
  const requests = new Map<string, LoggedCall>();
  idsOf(table).forEach((id, row) => {
    const call = callAt(table, row, id);
    if (!call.agentId && !requests.has(id)) requests.set(id, call);
  });
  return requests;
}

/**
 * Of requests long past, a thread remembers only the smallest, the largest and the last, for each setting that they were
 * sent with. So these few stand for all, in each stretch that no landmark and no change of model or speed breaks.
 */
export function representatives(requests: LoggedCall[], landmarkOffsets: number[]): LoggedCall[] {
  const chosen = new Set<LoggedCall>();
  let smallest: LoggedCall | undefined;
  let largest: LoggedCall | undefined;
  let passed = 0;
  requests.forEach((call, index) => {
    if (!smallest || inputOf(call) < inputOf(smallest)) smallest = call;
    if (!largest || inputOf(call) > inputOf(largest)) largest = call;
    while ((landmarkOffsets[passed] ?? Infinity) < call.offset) passed++;
    const next = requests[index + 1];
    const continues = next?.model === call.model && next.fast === call.fast;
    if (continues && next.offset < (landmarkOffsets[passed] ?? Infinity)) return;
    chosen.add(smallest).add(largest).add(call);
    smallest = largest = undefined;
  });
  return [...chosen];
}

/** A response with its counts and none of its content. */
export const bareResponse = (call: LoggedCall): TranscriptRecord => ({
  time: call.time || undefined,
  isSidechain: false,
  event: { kind: 'response', call, blocks: [] },
});

/** Whether the counts and times leave it possible that this request found the cache expired. */
export function mayHaveExpired(requests: LoggedCall[], index: number): boolean {
  const [call, previous] = [requests[index], requests[index - 1]];
  if (!call || !previous) return false;
  const ttlSeconds = previous.cacheWrite1h ? LONG_TTL_SECONDS : SHORT_TTL_SECONDS;
  return call.time - previous.time > ttlSeconds * 1000 && lostTokens(previous, call) > 0;
}
