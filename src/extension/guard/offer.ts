import * as vscode from 'vscode';
import { withPrices } from '../../core/advice/priced-situation';
import { formatTokens, formatUsd } from '../../core/format';
import { inspectGuard } from '../../sessions/guard/inspect';
import { isScript } from '../../sessions/running';
import { type Button, showToast } from '../advice/toast';
import type { App } from '../app';
import { endGuardOffer, INSTALL_GUARD, wasGuardOffered } from './api';

const { t } = vscode.l10n;

/** Call this as a cost that the guard would have held is about to be shown. The first time only, it gives a sentence and a button. */
export function takeGuardOffer(app: App): (Button & { text: string }) | undefined {
  if (wasGuardOffered(app) || inspectGuard(app.gauge.configFolder).presence !== 'absent') return undefined;
  endGuardOffer(app);
  return {
    text: t('The guard can hold a costly prompt in Claude Code and ask first.'),
    title: t('Install the Guard'),
    run: () => vscode.commands.executeCommand(INSTALL_GUARD),
  };
}

/** Offers the guard after the first costly prompt that the editor could not see coming, as in the official panel. */
export function offerGuardAfterPaste(app: App): vscode.Disposable {
  const { advisor, settings } = app;
  let knownUntil = advisor.watchingSince;
  let warnedAfter: number | undefined;
  return advisor.onDidChange(() => {
    const { about, situation, standing } = advisor;
    if (!about || !situation || wasGuardOffered(app) || isScript(about.running)) return;
    const { lastPromptAt = 0, lastPromptTokens: tokens } = about.snapshot.main;
    if (standing.some(({ kind, warning }) => kind === 'paste' && warning)) warnedAfter = lastPromptAt;
    // A prompt that followed a warning was the user's choice.
    if (lastPromptAt > knownUntil && warnedAfter !== undefined && lastPromptAt > warnedAfter)
      [knownUntil, warnedAfter] = [lastPromptAt, undefined];
    if (lastPromptAt <= knownUntil || !vscode.window.state.focused || settings.values.mutedWarnings.includes('paste'))
      return;
    const priced = withPrices(situation);
    const { stakeUsd, warning } = priced.weigh(priced.price({ kind: 'paste', tokens }).extraUsd);
    const offer = warning && takeGuardOffer(app);
    if (!offer) return;
    const cost = t('That prompt added about {0} tokens: {1}.', formatTokens(tokens), formatUsd(stakeUsd ?? 0));
    void showToast('info', `${cost} ${offer.text}`, [offer]);
  });
}
