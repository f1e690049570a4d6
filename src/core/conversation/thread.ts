import type { LimitEvidence } from '../context/state';
import type { Request, Step } from '../context/types';
import { filesToRestore } from '../estimate/compaction';
import { Estimator } from '../estimate/estimator';
import type { ModelTable } from '../pricing/models';
import type { Weights } from '../tokens/weights';
import type {
  CompactionEvent,
  RequestEvent,
  ResponseEvent,
  TranscriptEvent,
  TranscriptRecord,
  UserEvent,
} from '../transcript/events';
import { inputOf } from '../transcript/usage';
import { Activity } from './activity';
import { Branch } from './branch';
import { CacheTracker } from './caches';
import { clearResults, replaceResult } from './edits';
import { ItemReader } from './items';
import { RequestLog, requestOf } from './request-log';

type MessageKind = 'response' | 'user' | 'attachment' | 'compaction' | 'resultsCleared';
/** These are the whole conversation's business, or nobody's. */
type KindWithoutEffect = 'title' | 'clientCost' | 'subagentMessage' | 'sideCallSent' | 'sideCallAnswered' | 'other';

export interface ThreadOptions {
  models: ModelTable;
  /** Keep every request with its items, for analysis. Otherwise memory stays flat. */
  keepHistory?: boolean;
  /** In place of the fitted ones, to validate a fit. */
  weights?: Weights;
}

/** The state of one context: the main conversation's, or one subagent's. Records go in, in the file's order. */
export class Thread {
  readonly branch = new Branch();
  readonly cache: CacheTracker;
  readonly estimator: Estimator;
  readonly activity = new Activity();
  provider: string | undefined;

  private readonly log: RequestLog;
  private readonly items: ItemReader;
  /** What the transcript has shown of each model's limits. */
  private readonly limits = new Map<string, LimitEvidence>();

  constructor(readonly options: ThreadOptions) {
    this.cache = new CacheTracker(options.models);
    this.estimator = new Estimator(options.models, options.weights);
    this.log = new RequestLog(options.keepHistory ?? false);
    this.items = new ItemReader(options.keepHistory ?? false);
  }

  get step(): Step {
    return this.branch.step;
  }

  /** In the file's order, abandoned branches included. */
  get requests(): Request[] {
    return this.log.kept;
  }

  get requestCount(): number {
    return this.log.count;
  }

  /** Whether this response would be a request that the thread has not seen. */
  isNew({ call }: ResponseEvent): boolean {
    return !this.log.has(call.id);
  }

  /** Evidence from before the first request, such as an opening `/context`, belongs to the first model. */
  currentLimits(): LimitEvidence {
    const { key } = this.nextModel();
    const limits = this.limits.get(key) ?? this.limits.get('') ?? { peak: 0 };
    this.limits.delete('');
    this.limits.set(key, limits);
    return limits;
  }

  add(record: TranscriptRecord, line: number): void {
    const { event, version } = record;
    const { branch, step } = this;
    this.cache.see(record);
    if (event.kind !== 'response' && branch.isReplay(record)) return;
    if (event.kind === 'request' && this.addLateRequest(event)) return;
    switch (event.kind) {
      case 'response':
        if (!this.addResponse(record, event, line)) return;
        break;
      case 'user':
        this.addUser(record, event, line);
        break;
      case 'attachment':
        branch.attach(record, this.items.ofAttachment(event, line, version, !this.requestCount));
        break;
      case 'compaction':
        this.compact(record, event);
        break;
      case 'resultsCleared':
        clearResults(step, event.toolUseIds, event.tokensSaved);
        branch.remember(record);
        break;
      default:
        this.addAside(event, record.time, line);
        branch.link(record);
    }
    this.activity.see(record, this.step);
  }

  /** Records that are not messages. */
  private addAside(
    event: Exclude<TranscriptEvent, { kind: MessageKind }>,
    time: number | undefined,
    line: number,
  ): void {
    const { step, estimator } = this;
    if (event.kind === 'shape') estimator.base.addShape(event);
    else if (event.kind === 'route') this.provider = event.provider;
    else if (event.kind === 'requestFailed') this.cache.failed();
    else if (event.kind === 'request') {
      step.sending = event;
      this.cache.sending(event, time);
    } else if (event.kind === 'resultsReplaced') {
      const previews = event.replacements.flatMap(({ toolUseId, text }) => this.items.ofPreview(toolUseId, text, line));
      const { tokenizer } = this.nextModel();
      for (const preview of previews) replaceResult(step, estimator.recent.chainOf(step), preview, tokenizer);
    } else event.kind satisfies KindWithoutEffect;
  }

  /** A request's record that follows its response completes that request, and announces no new one. */
  private addLateRequest(event: RequestEvent): boolean {
    const request = this.log.answerTo(event);
    if (!request) return false;
    request.sent = event;
    this.cache.completed(request);
    this.estimator.relearn(request);
    return true;
  }

  /** False for a late copy of an older response, which moves nothing. */
  private addResponse(record: TranscriptRecord, event: ResponseEvent, line: number): boolean {
    if (this.isNew(event)) this.startRequest(record, event, line);
    const request = this.log.update(event);
    if (!request) return false;
    if (request !== this.requests.at(-1)) this.estimator.recent.revise();
    if (request !== this.step.from || this.branch.isReplay(record)) return false;
    const items = this.items.ofReply(event.blocks, line);
    for (const item of items) request.reply.push(item);
    this.branch.remember(record, items);
    return true;
  }

  private startRequest(record: TranscriptRecord, event: ResponseEvent, line: number): void {
    const request = requestOf(this, record, event, line);
    this.estimator.learn(this.step, request);
    this.cache.answered(request);
    const limits = this.currentLimits();
    limits.peak = Math.max(limits.peak, inputOf(request.call));
    this.branch.advance(record, request);
    this.log.push(request);
  }

  private addUser(record: TranscriptRecord, event: UserEvent, line: number): void {
    const { origin, outcome } = event;
    if (origin !== 'results' && origin !== 'summary') this.follow(record);
    this.branch.append(record, this.items.ofUser(event, line));
    if (record.version) this.cache.runningOn(record.version);
    if (outcome?.kind === 'context') this.currentLimits().reportedWindow = outcome.compactWindow;
    else if (outcome) this.cache.typed(outcome, record.time);
  }

  private follow({ parentUuid }: TranscriptRecord): void {
    if (!this.branch.continueFrom(parentUuid)) return;
    const { from } = this.step;
    this.cache.keepPrefix(from ? inputOf(from.call) + from.call.output : this.estimator.baseTokens);
  }

  private compact(record: TranscriptRecord, compaction: CompactionEvent): void {
    if (compaction.automatic && compaction.preTokens) this.currentLimits().compactedAt = compaction.preTokens;
    this.branch.compact(compaction, filesToRestore(this.estimator.recent.chainOf(this.step)));
    this.branch.remember(record);
    this.cache.keepPrefix(this.estimator.baseTokens);
  }

  private nextModel() {
    return this.options.models.get(this.cache.setup?.model ?? '');
  }
}
