import type { Snapshot } from '../core/context/state';
import type { ClientSettings } from '../core/cost/limits';
import type { Pricing } from '../core/cost/quote';
import { type LiveFacts, withLiveLimits, withLiveState } from '../core/guard/facts';
import type { PlanReading } from '../core/guard/plan';
import { withSwitch } from '../core/switches/unrecorded';
import { readClientSettings } from './client-settings';
import { sessionIdOf } from './files';
import { readLiveFacts, readPlanLimits } from './guard/live';
import { isPanel, isScript, type RunningClient } from './running';
import { unrecordedSwitchOf } from './switches';

/** What the guard adds to a conversation. Without the guard, it is empty. */
export interface GuardReport {
  /** Absent unless the conversation's client is running with the guard. */
  facts?: LiveFacts;
  /** The conversation has a switch that its guard has not seen. */
  missedSwitch?: boolean;
  /** The account's limits when they were read. `currentLimits` drops those that have been reset since. */
  planLimits: PlanReading[];
}

export interface CurrentConversation {
  snapshot: Snapshot;
  client: ClientSettings;
  guard: GuardReport;
}

/** A conversation as its transcript shows it, with its settings, corrected by what is known of its running client. */
export function currentConversation(
  configFolder: string,
  { path, snapshot, running }: { path: string; snapshot: Snapshot; running?: RunningClient },
  { now, models }: Pricing,
): CurrentConversation {
  const settings = readClientSettings(configFolder, { cwd: snapshot.cwd, ...running });
  const reported = readLiveFacts(configFolder, sessionIdOf(path), now);
  // A client that crashed leaves its facts behind, and the next one may have no guard.
  const facts = reported && reported.writtenAt >= (running?.startedAt ?? 0) ? reported : undefined;
  const client = facts ? withLiveLimits(settings, facts) : settings;
  const state = facts && snapshot.main.setup ? withLiveState(snapshot.main, facts, models) : snapshot.main;
  const found = running && !isScript(running) && unrecordedSwitchOf(configFolder, { state, running, client }, models);
  // The guard knows the model, and the panel's effort. It cannot see an effort that was set with Alt+P or `--effort`.
  const unrecorded = found && (!facts || (found.effort && !isPanel(running))) ? found : undefined;
  const planLimits = facts?.onPlan === false ? [] : readPlanLimits(configFolder, now);
  return {
    snapshot: { ...snapshot, main: unrecorded ? withSwitch(state, unrecorded, models) : state },
    client,
    guard: { facts, missedSwitch: unrecorded !== undefined, planLimits },
  };
}
