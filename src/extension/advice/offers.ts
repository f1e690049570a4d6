import * as vscode from 'vscode';
import { hasRisen } from '../../core/advice/commands';
import { describeOffer } from '../../core/advice/describe';
import type { Advice, AdviceKind, CommandOffer, DetailsOffer } from '../../core/advice/types';
import { describeUsd } from '../../core/cost/price-list';
import type { App } from '../app';
import { deliver } from './deliver';
import { type Button, showToast } from './toast';

const { t } = vscode.l10n;

/** A button as the user saw it: in which conversation's advice, and at what price. */
type Click = { path: string | undefined; kind: AdviceKind } & (
  | DetailsOffer
  | { id: CommandOffer['id']; usd?: number | null }
);

export const offerButtons = (app: App, { kind, offers }: Advice, path: string | undefined): Button[] =>
  offers.map((offer) => ({ title: describeOffer(offer.id, t), run: () => takeOffer(app, { ...offer, kind, path }) }));

/** Acts on a click anywhere. The commands and their price come from the advice as it stands now, never from the caller. */
export async function takeOffer(app: App, click: Click): Promise<void> {
  const { advisor } = app;
  advisor.refresh();
  const followed = advisor.about;
  if (!followed || followed.path !== click.path) {
    return void showToast('info', t('That advice was for another conversation. Nothing was done.'));
  }
  if (click.id === 'details') return vscode.commands.executeCommand('contextGauge.openDashboard', click.view);
  const { kind, id, usd = null } = click;
  const offer = advisor.offer(id, kind);
  if (!offer) return void showToast('info', t('That advice no longer applies. Nothing was done.'));
  if (!hasRisen(usd, offer.usd))
    return void deliver(app, followed, offer).catch((error) => app.log.error(String(error)));
  const text = t('That now costs {0}, not {1}. Nothing was done.', describeUsd(offer.usd, t), describeUsd(usd, t));
  const again = { title: describeOffer(id, t), run: () => takeOffer(app, { ...click, usd: offer.usd }) };
  void showToast('warning', text, [again]);
}
