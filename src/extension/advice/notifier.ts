import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Advice } from '../../core/advice/advice';
import { describeAdvice, describeOffer } from '../../core/advice/describe';
import { canWait, decide, type Told } from '../../core/advice/quiet';
import { ToldLog } from '../../sessions/advice/told-log';
import type { Followed } from '../../sessions/follower';
import { isScript } from '../../sessions/running';
import type { App } from '../app';
import { isGuarded, takeGuardOffer } from '../guard/api';
import { mutedKinds, mutingButtons } from './muting';
import { takeOffer } from './offers';
import { showToast, toastBusyFor } from './toast';

const { t } = vscode.l10n;
/** How long a window holds back, so that one with the focus, or else the client's terminal, speaks first. */
const YIELD_MS = { withTerminal: 400, without: 1000 };

/** Shows the notifications that the quiet rules let through, in one window only. */
export class Notifier implements vscode.Disposable {
  private readonly log: ToldLog;
  private readonly subscription: vscode.Disposable;
  private known: { sessionId: string; told: Told[] } | undefined;
  private wake: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly app: App) {
    const onError = (error: unknown) => app.log.warn('Other windows may repeat a notification.', String(error));
    this.log = new ToldLog(join(app.context.globalStorageUri.fsPath, 'told'), onError);
    this.subscription = app.advisor.onDidChange(() => this.consider());
  }

  dispose(): void {
    clearTimeout(this.wake?.timer);
    this.subscription.dispose();
  }

  private consider(hasYielded = false): void {
    const { about, standing, watchingSince, presence } = this.app.advisor;
    // Nobody is at the keyboard of a script, or of a client that has exited.
    if (!about || presence.hasEnded || isScript(about.running)) return;
    const { sessionId, snapshot } = about;
    if (this.known?.sessionId !== sessionId) this.known = { sessionId, told: this.log.read(sessionId) };
    const { told } = this.known;
    const listener = {
      now: Date.now(),
      tokens: snapshot.main.context.upper,
      watchingSince,
      muted: mutedKinds(this.app),
      guarded: isGuarded(about),
    };
    const { notify, record } = decide(standing, told, listener);
    if (!record.length) return;

    const wait = notify ? Math.max(canWait(notify) ? toastBusyFor() : 0, hasYielded ? 0 : this.yieldMs(about)) : 0;
    if (wait) {
      this.considerAt(listener.now + wait);
      return;
    }
    const claim = this.log.claim(sessionId, told, record);
    this.known.told = claim.told;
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
    return this.app.gauge.terminalOf(running) ? YIELD_MS.withTerminal : YIELD_MS.without;
  }

  private show(advice: Advice, { path }: Followed): Promise<void> {
    const { app } = this;
    const { kind, offers } = advice;
    app.log.info(`Notifying: ${kind}`);
    const buttons = offers.map(({ id }) => ({
      title: describeOffer(id, t),
      run: () => takeOffer(app, kind, id, path),
    }));
    const guard = kind === 'miss' ? takeGuardOffer(app) : undefined;
    const install = guard ? [{ title: guard.label, run: () => vscode.commands.executeCommand(guard.command) }] : [];
    const text = `${describeAdvice(advice, t)} ${guard?.text ?? ''}`;
    return showToast('warning', text, [...buttons, ...install, ...mutingButtons(app, kind)]);
  }
}
