import * as vscode from 'vscode';
import type { AdviceKind, OfferId } from '../../core/advice/advice';
import type { App } from '../app';
import { compactWithGuard, isGuarded } from '../guard/api';
import { deliver } from './deliver';
import { showToast } from './toast';

const { t } = vscode.l10n;

/**
 * Acts on an offer of the standing advice, for a click anywhere. The command comes from the advice as it stands now,
 * never from the caller. `path` is the conversation that the user was looking at.
 */
export async function takeOffer(
  app: App,
  kind: AdviceKind,
  id: OfferId,
  path = app.advisor.about?.path,
): Promise<void> {
  const { advisor, gauge } = app;
  advisor.refresh();
  const followed = advisor.about;
  if (!followed || followed.path !== path) {
    return void showToast('info', t('That advice was for another conversation. Nothing was done.'));
  }
  if (id === 'details') {
    return vscode.commands.executeCommand('contextGauge.openDashboard', kind === 'miss' ? 'misses' : 'subagents');
  }
  // Advice can turn into other advice with the same offer, as an expiring cache does into a cold one.
  const offer = advisor.standing.flatMap(({ offers }) => offers).find((candidate) => candidate.id === id);
  if (!offer || !('command' in offer))
    return void showToast('info', t('That advice no longer applies. Nothing was done.'));
  if (offer.command === '/compact' && isGuarded(followed)) await compactWithGuard(app, followed.sessionId);
  else
    await deliver(
      gauge,
      followed,
      offer.command,
      advisor.standing.some((advice) => advice.kind === 'paste'),
    );
}
