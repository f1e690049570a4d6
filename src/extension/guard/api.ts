import * as vscode from 'vscode';
import type { Situation } from '../../core/advice/types';
import { type CompactionOutcome, describeCompaction } from '../../core/guard/compaction';
import { isLive } from '../../core/guard/facts';
import { willHold } from '../../core/guard/hold';
import type { Followed } from '../../sessions/follower';
import { requestCompaction } from '../../sessions/guard/compaction';
import { inspectGuard } from '../../sessions/guard/inspect';
import type { App } from '../app';
import { notificationText } from '../safe-text';

const { t } = vscode.l10n;
const OFFERED_KEY = 'guardOffered';
/** Past the guard's own deadline for starting. */
const FIRST_REPORT_MS = 6000;

export const INSTALL_GUARD = 'contextGauge.installGuard';

/** Whether the guard asks in this conversation now. */
export function isGuarded(followed: Followed | undefined): boolean {
  const facts = followed?.guard.facts;
  return isLive(facts, Date.now()) && facts.asks && facts.thresholdUsd !== undefined && !followed?.client.questionsOff;
}

/** Whether the guard will ask before the next send as things stand, by its own threshold. Only then is the editor quiet. */
export function guardHolds(followed: Followed, situation: Situation): boolean {
  const { facts, missedSwitch } = followed.guard;
  return isGuarded(followed) && !missedSwitch && willHold(situation, facts?.thresholdUsd ?? 0);
}

/** How much longer a client that has just opened its conversation may take to report a guard. */
export function guardDueIn({ gauge }: App, { running, guard, client }: Followed): number {
  const left = running && !guard.facts && !client.hooksOff ? running.openedAt + FIRST_REPORT_MS - Date.now() : 0;
  return left > 0 && inspectGuard(gauge.configFolder).presence === 'installed' ? Math.min(left, FIRST_REPORT_MS) : 0;
}

/** For a click on Compact where `isGuarded`. It shows the wait and the result, and can be cancelled until it starts. */
export async function compactWithGuard(
  { gauge }: App,
  sessionId: string,
  agreedUsd: number | null,
): Promise<CompactionOutcome> {
  const title = t('Compacting the conversation as soon as Claude Code is between turns');
  const outcome = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      return requestCompaction(gauge.configFolder, sessionId, cancel.signal, agreedUsd).catch(
        (error): CompactionOutcome => ({ kind: 'failed', reason: String(error) }),
      );
    },
  );
  const message = notificationText(describeCompaction(outcome, t));
  if (outcome.kind === 'compacted') void vscode.window.showInformationMessage(message);
  else if (outcome.kind !== 'cancelled') void vscode.window.showWarningMessage(message);
  return outcome;
}

/** Someone who has installed or removed the guard knows of it. */
export const endGuardOffer = ({ context }: App): void => void context.globalState.update(OFFERED_KEY, true);

export const wasGuardOffered = ({ context }: App): boolean => context.globalState.get(OFFERED_KEY, false);
