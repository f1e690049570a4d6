import * as vscode from 'vscode';
import { describeAdvice, describeAdviceKind, describeBriefly, describeOffer } from '../../core/advice/describe';
import type { App } from '../app';
import { labelText } from '../safe-text';
import { Notifier } from './notifier';
import { takeOffer } from './offers';
import { watchPasteKeys } from './paste-keys';
import { showToast } from './toast';

const { t } = vscode.l10n;

function showInStatusBar({ advisor: { standing }, statusItem }: App): void {
  statusItem.setExtra('advice', {
    text: standing.flatMap((advice) => describeBriefly(advice, t) ?? []).join(' · '),
    warning: standing.some(({ warning }) => warning),
    lines: standing.map((advice) => describeAdvice(advice, t)),
  });
}

/** The standing advice with its offers, for after its notification has gone. */
async function pickOffer(app: App): Promise<void> {
  const { standing, about } = app.advisor;
  const items = standing.flatMap((advice) =>
    advice.offers.map((offer, index) => ({
      label: describeOffer(offer.id, t),
      description: describeAdviceKind(advice.kind, t),
      detail: index ? undefined : labelText(describeAdvice(advice, t)),
      take: () => takeOffer(app, { ...offer, kind: advice.kind, path: about?.path }),
    })),
  );
  if (!items.length) return void showToast('info', t('There is no advice for this conversation now.'));
  await (await vscode.window.showQuickPick(items, { placeHolder: t('Act on the standing advice') }))?.take();
}

export function registerAdvice(app: App): vscode.Disposable {
  return vscode.Disposable.from(
    app.advisor.onDidChange(() => showInStatusBar(app)),
    new Notifier(app),
    watchPasteKeys(app),
    vscode.commands.registerCommand('contextGauge.showAdvice', () => pickOffer(app)),
  );
}
