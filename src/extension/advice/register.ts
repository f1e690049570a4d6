import * as vscode from 'vscode';
import { describeAdvice } from '../../core/advice/describe';
import { RULES } from '../../core/advice/rules';
import type { App } from '../app';
import { labelText } from '../safe-text';
import { Notifier } from './notifier';
import { offerButtons } from './offers';
import { watchPasteKeys } from './paste-keys';
import { showToast } from './toast';

const { t } = vscode.l10n;

function showInStatusBar({ advisor: { standing }, statusItem }: App): void {
  statusItem.setExtra('advice', {
    text: standing.flatMap((advice) => advice.brief?.(t) ?? []).join(' · '),
    warning: standing.some(({ warning }) => warning),
    lines: standing.map((advice) => describeAdvice(advice, t)),
  });
}

/** The standing advice with its offers, for after its notification has gone. */
async function pickOffer(app: App): Promise<void> {
  const { standing, about } = app.advisor;
  const items = standing.flatMap((advice) =>
    offerButtons(app, advice, about?.path).map(({ title, run }, index) => ({
      label: title,
      description: RULES[advice.kind].name(t),
      detail: index ? undefined : labelText(describeAdvice(advice, t)),
      run,
    })),
  );
  if (!items.length) return void showToast('info', t('There is no advice for this conversation now.'));
  await (await vscode.window.showQuickPick(items, { placeHolder: t('Act on the standing advice') }))?.run();
}

export function registerAdvice(app: App): vscode.Disposable {
  return vscode.Disposable.from(
    app.advisor.onDidChange(() => showInStatusBar(app)),
    new Notifier(app),
    watchPasteKeys(app),
    vscode.commands.registerCommand('contextGauge.showAdvice', () => pickOffer(app)),
  );
}
