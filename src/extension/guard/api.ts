import * as vscode from 'vscode';
import { type CompactionOutcome, describeCompaction } from '../../core/guard/compaction';
import { isLive } from '../../core/guard/facts';
import type { Followed } from '../../sessions/follower';
import { requestCompaction } from '../../sessions/guard/compaction';
import { inspectGuard } from '../../sessions/guard/inspect';
import type { App } from '../app';
import { notificationText } from '../safe-text';

const { t } = vscode.l10n;
const OFFERED_KEY = 'guardOffered';

export const INSTALL_GUARD = 'contextGauge.installGuard';

/** Whether the guard asks in this conversation now. Then the editor does not notify about what it holds. */
export function isGuarded(followed: Followed | undefined): boolean {
  const facts = followed?.guard.facts;
  return isLive(facts, Date.now()) && facts.asks;
}

/** For a click on Compact where `isGuarded`. It shows the wait and the result, and can be cancelled until it starts. */
export async function compactWithGuard({ gauge }: App, sessionId: string): Promise<CompactionOutcome> {
  const title = t('Compacting the conversation as soon as Claude Code is between turns');
  const outcome = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      return requestCompaction(gauge.configFolder, sessionId, cancel.signal).catch(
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

/** Call this as a costly miss is about to be shown. The first time only, it gives a sentence and a button to add. */
export function takeGuardOffer(app: App): { text: string; label: string; command: string } | undefined {
  if (app.context.globalState.get(OFFERED_KEY) || inspectGuard(app.gauge.configFolder).presence !== 'absent')
    return undefined;
  endGuardOffer(app);
  return {
    text: t('The guard can hold a costly prompt in Claude Code and ask first.'),
    label: t('Install the Guard'),
    command: INSTALL_GUARD,
  };
}
