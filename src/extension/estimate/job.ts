import * as vscode from 'vscode';
import type { Access, BilledOffer, Sending } from '../../core/files/exact';
import { targetOf } from '../../core/files/report';
import { describeBilledOffer, describeFailure, describeSending } from '../../core/files/words';
import { formatCount } from '../../core/format';
import type { Asker } from '../../sessions/estimate/exact';
import type { Input } from '../../sessions/estimate/input';
import type { EstimateWorker, Listing } from '../../sessions/estimate/worker';
import { startWorker } from '../../sessions/worker-link';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { AGREED_ADDRESS } from './api-key';

const { t } = vscode.l10n;

/** Work that ends sooner shows no progress, which would only flash. */
const QUIET_MS = 400;

const agrees = async (question: string, detail: string, yes: string): Promise<boolean> =>
  (await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) === yes;

/** Asked before the first time, for a new address, and for several files, since a folder can hold more than was meant. */
async function maySend({ context }: App, sending: Sending): Promise<boolean> {
  if (sending.inputs === 1 && context.globalState.get(AGREED_ADDRESS) === sending.baseUrl) return true;
  const detail = `${notificationText(describeSending(sending, t))} ${t('Counting is free. Nothing of your conversation is sent.')}`;
  if (!(await agrees(t('Send it for an exact count?'), detail, t('Send')))) return false;
  await context.globalState.update(AGREED_ADDRESS, sending.baseUrl);
  return true;
}

const mayBill = (offer: BilledOffer): Promise<boolean> =>
  agrees(describeFailure({ kind: 'noEndpoint' }, t), describeBilledOffer(offer, t), t('Send and Pay'));

/** Runs in a worker of its own, which cancelling ends wherever it is. Gives nothing when cancelled. */
export async function runJob(app: App, inputs: Input[], access?: Access): Promise<Listing | undefined> {
  const { followed, models } = app.gauge;
  const target = targetOf({ client: followed?.client ?? {}, state: followed?.snapshot.main }, models);
  let bar: vscode.Progress<{ message: string }> | undefined;
  let message = '';
  const asker: Asker = {
    progress(stage, done, total) {
      const counts = [formatCount(done + 1), formatCount(total)];
      message = stage === 'sending' ? t('sending {0} of {1}', ...counts) : t('{0} of {1}', ...counts);
      bar?.report({ message });
    },
    maySend: (sending) => maySend(app, sending),
    mayBill,
  };
  const path = app.context.asAbsolutePath('dist/estimate.js');
  const link = startWorker<EstimateWorker>(path, asker, (error) => app.log.error('The estimate stopped.', error));
  let isCancelled = false;
  const running = link.remote.run({ inputs, target, modelOverrides: models.overrides, access });
  const options = { location: vscode.ProgressLocation.Notification, title: t('Counting tokens'), cancellable: true };
  const timer = setTimeout(() => {
    vscode.window.withProgress(options, (progress, token) => {
      bar = progress;
      bar.report({ message });
      token.onCancellationRequested(() => {
        isCancelled = true;
        link.dispose();
      });
      return Promise.allSettled([running]);
    });
  }, QUIET_MS);
  try {
    return await running;
  } catch (error) {
    if (!isCancelled) throw error;
    return undefined;
  } finally {
    clearTimeout(timer);
    link.dispose();
  }
}
