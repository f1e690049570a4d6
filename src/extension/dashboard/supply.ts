import * as vscode from 'vscode';
import { describeAdvice, describeOffer } from '../../core/advice/describe';
import type { HostMessage, Now } from '../../core/dashboard/host-messages';
import type { Paste, ViewRequest } from '../../core/dashboard/page-messages';
import { type PasteSize, quotePaste } from '../../core/dashboard/paste-quote';
import { currentLimits } from '../../core/guard/plan';
import { statusOf } from '../../core/status';
import { oneLine } from '../../core/text';
import type { FeedHost, FeedSetup, PastConversation } from '../../sessions/dashboard/feed';
import type { DashboardWorker } from '../../sessions/dashboard/worker';
import { startWorker, type WorkerLink } from '../../sessions/worker-link';
import type { App } from '../app';
import { describeAbsence } from '../tooltip';
import { typedReadings } from './actions';

const { t } = vscode.l10n;
const TICK_MS = 1000;

/** What a page has asked for. It outlives the supply, which ends whenever the page is hidden. */
export interface Wishes {
  request?: ViewRequest;
  /** A conversation chosen from the history, in place of the followed one. */
  pastPath?: string;
  past?: PastConversation;
  paste?: PasteSize;
}

/** All the work done for a visible page: the gauge's figures every second, and a worker for the rest. */
export class Supply {
  private readonly link: WorkerLink<DashboardWorker>;
  private readonly ticking = setInterval(() => this.sendNow(), TICK_MS);
  private readonly subscription;
  private told = { setup: '', target: '', request: undefined as ViewRequest | undefined };

  constructor(
    private readonly app: App,
    private readonly wishes: Wishes,
    private readonly post: (message: HostMessage) => void,
  ) {
    // First, so that the first paint does not wait for the worker.
    this.sendNow();
    const host: FeedHost = {
      post,
      logError: (message) => app.log.error(message),
      showPast: (past) => {
        wishes.past = past;
        this.sendNow();
      },
    };
    this.link = startWorker<DashboardWorker>(app.context.asAbsolutePath('dist/dashboard-worker.js'), host, (error) => {
      app.log.error("The dashboard's reader stopped.", error);
      post({ type: 'failed', reason: error.message });
    });
    this.subscription = app.gauge.onDidChange(() => this.sync());
    this.sync();
  }

  get worker(): WorkerLink<DashboardWorker>['remote'] {
    return this.link.remote;
  }

  /** Tells the worker and the page whatever has changed. */
  sync(): void {
    const { gauge, context } = this.app;
    const { request, pastPath } = this.wishes;
    const setup: FeedSetup = { configFolder: gauge.configFolder, modelOverrides: gauge.models.overrides };
    const target = [pastPath ?? gauge.followed?.path, pastPath !== undefined] as const;
    const before = this.told;
    this.told = { setup: JSON.stringify(setup), target: JSON.stringify(target), request };
    const isNew = this.told.setup !== before.setup;
    // A call fails only when the worker has ended, which is reported there.
    const tell = (call: Promise<unknown>) => call.catch(() => {});
    if (isNew) tell(this.worker.start(setup));
    if (isNew || this.told.target !== before.target) tell(this.worker.follow(...target));
    if (request && (isNew || request !== before.request)) {
      tell(this.worker.show(request, typedReadings(context.globalState)));
    }
    this.sendNow();
  }

  async pricePaste(paste: Paste): Promise<void> {
    const isEmpty = !paste.text && !paste.images.length;
    this.wishes.paste = isEmpty ? undefined : await this.worker.sizePaste(paste, this.shown()?.snapshot.main.learnt);
    this.sendNow();
  }

  dispose(): void {
    clearInterval(this.ticking);
    this.subscription.dispose();
    this.link.dispose();
  }

  private shown() {
    const { past, pastPath } = this.wishes;
    if (pastPath === undefined) return this.app.gauge.followed;
    return past?.path === pastPath ? { ...past, complete: true } : undefined;
  }

  private now(): Now | undefined {
    const { gauge, advisor } = this.app;
    const { paste } = this.wishes;
    const shown = this.shown();
    if (!shown) return undefined;
    const { path, snapshot, client, complete } = shown;
    const pricing = gauge.pricing();
    const status = statusOf(snapshot, client, pricing);
    return {
      path,
      title: snapshot.title,
      folder: snapshot.cwd,
      status,
      complete,
      badLines: snapshot.badLines ?? 0,
      advice: (advisor.about?.path === path ? advisor.standing : []).map((advice) => ({
        kind: advice.kind,
        text: describeAdvice(advice, t),
        warning: advice.warning,
        offers: advice.offers.map(({ id }) => ({ id, label: describeOffer(id, t) })),
      })),
      planLimits: 'guard' in shown ? currentLimits(shown.guard.planLimits, pricing.now) : [],
      paste: paste && quotePaste(snapshot.main, paste, status.context, pricing),
    };
  }

  private sendNow(): void {
    const { absence: why, configFolder } = this.app.gauge;
    const past = this.wishes.pastPath !== undefined;
    const absence = why && !past ? oneLine(describeAbsence(why, configFolder), 1000) : undefined;
    this.post({ type: 'now', at: Date.now(), past, now: this.now(), absence });
  }
}
