import type { HostMessage } from '../../core/dashboard/host-messages';
import type { Paste, ViewRequest } from '../../core/dashboard/page-messages';
import type { FeedHost, FeedSetup } from '../../sessions/dashboard/feed';
import type { DashboardWorker } from '../../sessions/dashboard/worker';
import { startWorker, type WorkerLink } from '../../sessions/worker-link';
import type { App } from '../app';
import { typedReadings } from './actions';
import { nowMessage, type PageState, shownFor } from './now';

const TICK_MS = 1000;

/** All the work done for a visible page: the gauge's figures every second, and a worker for the rest. */
export class PageUpdater {
  private readonly link: WorkerLink<DashboardWorker>;
  private readonly ticking = setInterval(() => this.sendNow(), TICK_MS);
  private readonly subscription;
  private sent = { setup: '', target: '', request: undefined as ViewRequest | undefined };

  constructor(
    private readonly app: App,
    private readonly state: PageState,
    private readonly post: (message: HostMessage) => void,
  ) {
    // First, so that the first paint does not wait for the worker.
    this.sendNow();
    const host: FeedHost = {
      post,
      logError: (message) => app.log.error(message),
      showPast: (past) => {
        state.past = past;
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
    const { request, pastPath } = this.state;
    const setup: FeedSetup = { configFolder: gauge.configFolder, modelOverrides: gauge.models.overrides };
    const target = [pastPath ?? gauge.followed?.path, pastPath !== undefined] as const;
    const before = this.sent;
    this.sent = { setup: JSON.stringify(setup), target: JSON.stringify(target), request };
    const isNew = this.sent.setup !== before.setup;
    // A call fails only when the worker has ended, which is reported there.
    const tell = (call: Promise<unknown>) => call.catch(() => {});
    if (isNew) tell(this.worker.start(setup));
    if (isNew || this.sent.target !== before.target) tell(this.worker.follow(...target));
    if (request && (isNew || request !== before.request)) {
      tell(this.worker.show(request, typedReadings(context.globalState)));
    }
    this.sendNow();
  }

  async pricePaste(paste: Paste): Promise<void> {
    const isEmpty = !paste.text && !paste.images.length;
    this.state.paste = isEmpty
      ? undefined
      : await this.worker.sizePaste(paste, shownFor(this.app, this.state)?.snapshot.main.calibration);
    this.sendNow();
  }

  dispose(): void {
    clearInterval(this.ticking);
    this.subscription.dispose();
    this.link.dispose();
  }

  private sendNow(): void {
    this.post(nowMessage(this.app, this.state));
  }
}
