import type { Snapshot } from '../../core/conversation/state';
import type { ClientSettings } from '../../core/cost/limits';
import type { Pricing } from '../../core/cost/quote';
import { factsSchema, isLive, type LiveFacts, withLiveLimits, withLiveState } from '../../core/guard/facts';
import { conversationFile } from '../../core/guard/files';
import { currentLimits, joinReadings, type PlanReading } from '../../core/guard/plan';
import { readGuardFile } from './folder';
import { dataFolders, readingsIn } from './kept';

/** What the guard adds to a conversation. Without the guard, both are empty. */
export interface GuardReport {
  /** Absent unless the conversation's client is running with the guard. */
  facts?: LiveFacts;
  /** The account's limits when they were read. `currentLimits` drops those that have been reset since. */
  planLimits: PlanReading[];
}

export function readLiveFacts(configFolder: string, sessionId: string, now: number): LiveFacts | undefined {
  const facts = readGuardFile(configFolder, conversationFile(sessionId, 'facts'), factsSchema);
  return isLive(facts, now) ? facts : undefined;
}

/** Each change of the plan's percentages, oldest first: at most five weeks and 3,000 readings. */
export const readPlanHistory = (configFolder: string): PlanReading[] =>
  dataFolders(configFolder).map(readingsIn).reduce(joinReadings);

/** A conversation as its files show it, corrected by what its running client reports through the guard. */
export function withGuard(
  configFolder: string,
  { sessionId, snapshot, client }: { sessionId: string; snapshot: Snapshot; client: ClientSettings },
  { now, models }: Pricing,
): { snapshot: Snapshot; client: ClientSettings; guard: GuardReport } {
  const facts = readLiveFacts(configFolder, sessionId, now);
  const planLimits = facts?.onPlan === false ? [] : currentLimits(readPlanHistory(configFolder), now);
  if (!facts) return { snapshot, client, guard: { planLimits } };
  return {
    snapshot: snapshot.main.setup ? { ...snapshot, main: withLiveState(snapshot.main, facts, models) } : snapshot,
    client: withLiveLimits(client, facts),
    guard: { facts, planLimits },
  };
}
