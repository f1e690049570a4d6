import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeAdvice } from '../../core/advice/describe';
import { decide, type NotificationEntry, whyQuiet } from '../../core/advice/quiet';
import { RULES } from '../../core/advice/rules';
import type { Advice } from '../../core/advice/types';
import { NotificationLog } from '../../sessions/advice/notification-log';
import type { Followed } from '../../sessions/follower';
import { isScript } from '../../sessions/running';
import type { App } from '../app';
import { guardDueIn, guardHolds } from '../guard/api';
import { takeGuardOffer } from '../guard/offer';
import { mutedKinds, mutingButtons } from './muting';
import { offerButtons } from './offers';
import { showToast, toastBusyFor } from './toast';

const { t } = vscode.l10n;
/** How long a window holds back, so that one with the focus, or else the client's terminal, speaks first. */
const YIELD_MS = { withTerminal: 400, without: 1000 };

/** Shows the notifications that the quiet rules let through, in one window only. */
export class Notifier implements vscode.Disposable {
  private readonly log: NotificationLog;
  private readonly subscription: vscode.Disposable;
  private known: { sessionId: string; notified: NotificationEntry[] } | undefined;
  private logged = '';
  private wake: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly app: App) {
    const onError = (error: unknown) => app.log.warn('Other windows may repeat a notification.', String(error));
    this.log = new NotificationLog(join(app.context.globalStorageUri.fsPath, 'told'), onError);
    this.subscription = app.advisor.onDidChange(() => this.consider());
  }

  dispose(): void {
    clearTimeout(this.wake?.timer);
    this.subscription.dispose();
  }

  private consider(hasYielded = false): void {
    const { about, situation, standing, watchingSince, presence } = this.app.advisor;
    // Nobody is at the keyboard of a script, or of a client that has exited.
    if (!about || !situation || presence.hasEnded || isScript(about.running)) return;
    const { sessionId, snapshot } = about;
    if (this.known?.sessionId !== sessionId) this.known = { sessionId, notified: this.log.read(sessionId) };
    const { notified } = this.known;
    const listener = {
      now: Date.now(),
      tokens: snapshot.main.context.upper,
      watchingSince,
      muted: mutedKinds(this.app),
      guardHolds: standing.length > 0 && guardHolds(about, situation),
      guardAskedAt: about.guard.facts?.askedAt,
    };
    const { notify, record } = decide(standing, notified, listener);
    if (!record.length) {
      const quiet = standing.map((advice) => `${advice.kind} (${whyQuiet(advice, notified, listener)})`).join(', ');
      const line = `No notification in ${sessionId}: ${quiet || 'no advice'}`;
      if (line !== this.logged) this.app.log.info(line);
      this.logged = line;
      return;
    }

    const busyMs = notify && (RULES[notify.kind].deadline === 'none' ? toastBusyFor() : guardDueIn(this.app, about));
    const wait = notify ? Math.max(busyMs ?? 0, hasYielded ? 0 : this.yieldMs(about)) : 0;
    if (wait) {
      this.considerAt(listener.now + wait);
      return;
    }
    const claim = this.log.claim(sessionId, notified, record);
    this.known.notified = claim.notified;
    if (!claim.won) this.consider(true);
    else if (notify) this.show(notify, about).catch((error) => this.app.log.error(String(error)));
  }

  /** Only an earlier time replaces a timer, or a stream of changes would put it off for ever. */
  private considerAt(at: number): void {
    if (this.wake && this.wake.at <= at) return;
    clearTimeout(this.wake?.timer);
    const timer = setTimeout(() => {
      this.wake = undefined;
      this.consider(true);
    }, at - Date.now());
    this.wake = { at, timer };
  }

  private yieldMs({ running }: Followed): number {
    if (vscode.window.state.focused) return 0;
    return this.app.gauge.terminals.of(running) ? YIELD_MS.withTerminal : YIELD_MS.without;
  }

  private show(advice: Advice, { path, sessionId }: Followed): Promise<void> {
    const { app } = this;
    const { kind } = advice;
    app.log.info(`Notifying in ${sessionId}: ${kind}`);
    const buttons = offerButtons(app, advice, path);
    // The first button looks like the thing to do, which snoozing is not.
    if (!buttons.length) buttons.push({ title: t('OK'), run: async () => {} });
    const guard = kind === 'miss' ? takeGuardOffer(app) : undefined;
    const text = `${describeAdvice(advice, t)} ${guard?.text ?? ''}`;
    return showToast('warning', text, [...buttons, ...(guard ? [guard] : []), ...mutingButtons(app, kind)]);
  }
}
