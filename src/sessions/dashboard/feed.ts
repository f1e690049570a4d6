import type { WorkerMessage } from '../../core/dashboard/host-messages';
import type { ViewRequest } from '../../core/dashboard/page-messages';
import type { TypedReading } from '../../core/plan/plan-use';
import type { ModelOverrides } from '../../core/pricing/model-schema';
import { ModelTable } from '../../core/pricing/models';
import { oneLine } from '../../core/text';
import { type CurrentConversation, currentConversation } from '../current';
import { clientOf } from '../running';
import { ConversationFeed } from './conversation-feed';
import { HistoryFeed } from './history-feed';

const TICK_MS = 1000;
/** A busy conversation is analysed for at most a quarter of the time. */
const REST_FOR_EACH_MS = 3;

export interface FeedSetup {
  configFolder: string;
  modelOverrides: ModelOverrides;
}

/** A conversation that the gauge does not follow, so that only this worker has read it. */
export interface PastConversation extends CurrentConversation {
  path: string;
}

export interface FeedHost {
  post: (message: WorkerMessage) => void;
  showPast(past: PastConversation): void;
  logError: (message: string) => void;
}

const isHistory = (request: ViewRequest | undefined) => request?.view === 'history' || request?.view === 'explain';

/** Keeps one page supplied with the figures of the view that it shows. */
export class Feed {
  readonly history: HistoryFeed;
  conversation: ConversationFeed | undefined;
  private readonly models: ModelTable;
  private request: ViewRequest | undefined;
  private typed: TypedReading[] = [];
  private isPast = false;
  private readonly sent = new Map<string, string>();
  private restUntil = 0;
  private waiting: NodeJS.Timeout | undefined;
  private readonly ticking = setInterval(() => this.tick(), TICK_MS);

  constructor(
    private readonly setup: FeedSetup,
    private readonly host: FeedHost,
  ) {
    this.models = new ModelTable(setup.modelOverrides);
    this.history = new HistoryFeed(setup.configFolder, this.models, host.post, host.logError);
  }

  follow(path: string | undefined, isPast: boolean): void {
    this.conversation?.dispose();
    this.sent.clear();
    this.isPast = isPast;
    this.restUntil = 0;
    this.host.post({ type: 'transcript', path });
    const onError = (error: unknown) => this.host.logError(String(error));
    this.conversation = path ? new ConversationFeed(path, this.models, () => this.changed(), onError) : undefined;
  }

  show(request: ViewRequest, typed: TypedReading[]): void {
    const isRegrouped = isHistory(this.request) && this.history.isLoaded;
    this.request = request;
    this.typed = typed;
    this.publish();
    if (isHistory(request) && !isRegrouped) this.refreshHistory();
  }

  dispose(): void {
    clearInterval(this.ticking);
    clearTimeout(this.waiting);
    this.conversation?.dispose();
    this.history.cancel();
  }

  private tick(): void {
    if (this.request?.view === 'subagents') this.publish();
    else if (isHistory(this.request) && this.history.isStale) this.refreshHistory();
  }

  private refreshHistory(): void {
    this.history.refresh().then(
      (isNew) => isNew && isHistory(this.request) && this.publish(),
      (error) => this.fail(error),
    );
  }

  private changed(): void {
    this.waiting ??= setTimeout(
      () => {
        this.waiting = undefined;
        const started = Date.now();
        this.reportPast();
        if (!isHistory(this.request)) this.publish();
        this.restUntil = Date.now() + REST_FOR_EACH_MS * (Date.now() - started);
      },
      Math.max(0, this.restUntil - Date.now()),
    );
  }

  private reportPast(): void {
    const { conversation } = this;
    const snapshot = this.isPast && conversation?.snapshot();
    if (!conversation || !snapshot) return;
    const { path } = conversation;
    const pricing = { now: Date.now(), models: this.models };
    const about = { path, snapshot: { ...snapshot, subagents: [] }, running: clientOf(this.setup.configFolder, path) };
    this.host.showPast({ path, ...currentConversation(this.setup.configFolder, about, pricing) });
  }

  private publish(): void {
    const { request, history, conversation } = this;
    if (!request) return;
    try {
      const messages =
        request.view === 'history'
          ? history.report(request)
          : request.view === 'explain'
            ? history.explain(request.block, this.typed)
            : (conversation?.messagesFor(request) ?? []);
      for (const message of messages) this.postNews(message);
      this.postNews({ type: 'failed', reason: undefined });
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    const reason = oneLine(error instanceof Error ? error.message : String(error), 500);
    if (this.postNews({ type: 'failed', reason })) this.host.logError(reason);
  }

  /** Leaves out what the page already has. A timeline's patch is news by its making. */
  private postNews(message: WorkerMessage): boolean {
    const text = message.type === 'timeline' ? '' : JSON.stringify(message);
    if (text && this.sent.get(message.type) === text) return false;
    this.sent.set(message.type, text);
    this.host.post(message);
    return true;
  }
}
