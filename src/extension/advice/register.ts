import * as vscode from 'vscode';
import { describeAdvice, describeAdviceKind, describeOffer } from '../../core/advice/describe';
import { formatTokens } from '../../core/format';
import type { App } from '../app';
import { labelText } from '../safe-text';
import { Notifier } from './notifier';
import { takeOffer } from './offers';
import { showToast } from './toast';

const { t } = vscode.l10n;

function showInStatusBar({ advisor: { standing }, statusItem }: App): void {
  const paste = standing.find((advice) => advice.kind === 'paste');
  statusItem.setExtra('advice', {
    text: paste && t('image +{0}', formatTokens(paste.imageTokens)),
    warning: standing.some(({ warning }) => warning),
    lines: standing.map((advice) => describeAdvice(advice, t)),
  });
}

/** The standing advice with its offers, for after its notification has gone. */
async function pickOffer(app: App): Promise<void> {
  const { standing, about } = app.advisor;
  const items = standing.flatMap((advice) =>
    advice.offers.map(({ id }, index) => ({
      label: describeOffer(id, t),
      description: describeAdviceKind(advice.kind, t),
      detail: index ? undefined : labelText(describeAdvice(advice, t)),
      take: () => takeOffer(app, advice.kind, id, about?.path),
    })),
  );
  if (!items.length) return void showToast('info', t('There is no advice for this conversation now.'));
  await (await vscode.window.showQuickPick(items, { placeHolder: t('Act on the standing advice') }))?.take();
}

export function registerAdvice(app: App): vscode.Disposable {
  return vscode.Disposable.from(
    app.advisor.onDidChange(() => showInStatusBar(app)),
    new Notifier(app),
    vscode.commands.registerCommand('contextGauge.showAdvice', () => pickOffer(app)),
  );
}
