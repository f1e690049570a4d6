import * as vscode from 'vscode';
import { cacheOutlook } from '../../core/cost/cache';
import type { Followed } from '../../sessions/follower';
import type { Gauge } from '../gauge';

const LONG_AWAY_MS = 5 * 60_000;

/** Watches for signs that the user has come to the followed conversation. */
export class Presence implements vscode.Disposable {
  presentAt: number | undefined;
  /** Its client was seen to exit, so nobody is about to send anything. */
  hasEnded = false;

  private last: Followed | undefined;
  private hasReported = false;
  private awaySince: number | undefined;
  /** Old clients do not announce themselves, and then a cache seen warm is the only sign of one. */
  private seenWarm = false;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly gauge: Gauge,
    onReturn: () => void,
  ) {
    const returned = () => {
      this.presentAt = Date.now();
      onReturn();
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeWindowState((state) => this.isBackInWindow(state) && returned()),
      vscode.window.onDidChangeActiveTerminal(
        (terminal) => terminal && terminal === gauge.terminals.of(gauge.followed?.running) && returned(),
      ),
    );
  }

  /** Call this with each report of the gauge. */
  observe(followed: Followed | undefined): void {
    const { last, hasReported } = this;
    this.last = followed;
    this.hasReported ||= Boolean(followed ?? this.gauge.absence);
    if (!followed) return;
    const { running, snapshot, reason } = followed;
    const isSame = followed.path === last?.path;
    if (!isSame) Object.assign(this, { presentAt: undefined, seenWarm: false });
    this.hasEnded = isSame && !running && (this.hasEnded || last.running !== undefined);
    this.seenWarm ||= this.outlook(followed).state === 'warm';

    const hasStarted = running !== undefined && (!isSame || running.pid !== last.running?.pid);
    // When a client exits, the gauge falls back on the newest conversation, which the user did not choose.
    const wasChosen = !isSame && hasReported && (reason === 'pinned' || !last?.running);
    const wasWritten = isSame && !running && snapshot.main.lastEventAt !== last.snapshot.main.lastEventAt;
    if (hasStarted || wasChosen || wasWritten) this.presentAt = Date.now();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private outlook({ snapshot }: Followed) {
    return cacheOutlook(snapshot.main, Date.now(), this.gauge.models);
  }

  /** A glance at another window is no return, unless the cache expired during it. */
  private isBackInWindow({ focused, active }: vscode.WindowState): boolean {
    const { awaySince, last } = this;
    const isHere = focused && active;
    this.awaySince = isHere ? undefined : (awaySince ?? Date.now());
    if (!isHere || awaySince === undefined || !last || !(last.running || this.seenWarm)) return false;
    return Date.now() - awaySince >= LONG_AWAY_MS || (this.outlook(last).expiresAt ?? 0) >= awaySince;
  }
}
