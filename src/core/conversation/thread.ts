import type { ModelTable } from '../cost/models';
import { Estimator } from '../estimate/estimator';
import type { CompactionEvent, RequestEvent, ResponseEvent, TranscriptRecord, UserEvent } from '../transcript/events';
import { inputOf, supersedes } from '../transcript/usage';
import { Branch } from './branch';
import { CacheTracker } from './caches';
import { NO_IMAGES, type Request, type Step } from './history';
import { imagesAfter } from './images';
import { ItemReader } from './items';
import type { LimitEvidence, ThreadState } from './state';

/** No figure of the gauge depends on the content of older steps, so a file's tail is enough to compute it. */
export const RECENT_REQUESTS = 48;

export interface ThreadOptions {
  models: ModelTable;
  /** Keep every request with its items, for analysis. Otherwise memory stays flat. */
  keepHistory?: boolean;
}

/** The state of one context: the main conversation's, or one subagent's. Records go in, in the file's order. */
export class Thread {
  /** In the file's order, abandoned branches included. */
  readonly requests: Request[] = [];
  readonly branch = new Branch();
  readonly cache: CacheTracker;
  readonly estimator: Estimator;
  readonly limits = new Map<string, LimitEvidence>();
  requestCount = 0;
  activity: ThreadState['activity'] = 'idle';
  provider: string | undefined;
  lastPromptAt: number | undefined;
  lastEventAt: number | undefined;

  private readonly items: ItemReader;
  private readonly answered = new Set<string>();
  private sent: { event: RequestEvent; time: number | undefined } | undefined;
  private lastInputAt: number | undefined;

  constructor(readonly options: ThreadOptions) {
    this.cache = new CacheTracker(options.models);
    this.estimator = new Estimator(options.models);
    this.items = new ItemReader(options.keepHistory ?? false);
  }

  get step(): Step {
    return this.branch.step;
  }

  /** Whether this response would be a request that the thread has not seen. */
  isNew({ call }: ResponseEvent): boolean {
    return !this.answered.has(call.id);
  }

  add(record: TranscriptRecord, line: number): void {
    const { event, time } = record;
    this.cache.see(record);
    if (event.kind === 'other') {
      this.branch.link(record);
      return;
    }
    if (event.kind !== 'response' && this.branch.isReplay(record)) return;
    switch (event.kind) {
      case 'response':
        if (!this.addResponse(record, event, line)) return;
        break;
      case 'user':
        this.addUser(record, event, line);
        break;
      case 'attachment':
        this.step.added.push(...this.items.ofAttachment(event, line));
        break;
      case 'compaction':
        this.compact(event);
        break;
      case 'request':
        this.sent = { event, time };
        this.cache.sending(event, time);
        this.activity = 'working';
        break;
      case 'requestFailed':
        this.cache.failed();
        this.activity = 'idle';
        break;
      case 'resultsCleared':
        this.remove(event.toolUseIds, event.tokensSaved);
        break;
      case 'resultsReplaced':
        this.replaceResults(event.replacements, line);
        break;
      case 'route':
        this.provider = event.provider;
        break;
    }
    this.lastEventAt = time ?? this.lastEventAt;
    this.branch.mark(record);
  }

  /** False for a late copy of an older response, which moves nothing. */
  private addResponse(record: TranscriptRecord, event: ResponseEvent, line: number): boolean {
    const { call } = event;
    if (this.isNew(event)) this.startRequest(record, event, line);
    const request = this.requests.findLast((known) => known.call.id === call.id);
    if (request && supersedes(call, request.call)) request.call = call;
    if (!request || request !== this.step.from || this.branch.isReplay(record)) return false;
    request.stopReason = event.stopReason ?? request.stopReason;
    this.step.reply.push(...this.items.ofReply(event.blocks, line));
    const callsTool = this.step.reply.some((item) => item.kind === 'toolCall');
    this.activity = callsTool ? 'working' : 'idle';
    return true;
  }

  private startRequest({ time = 0, version }: TranscriptRecord, event: ResponseEvent, line: number): void {
    const { call, effort, missReason, requestRef } = event;
    const sent = !requestRef || requestRef === this.sent?.event.id ? this.sent : undefined;
    const askedAt = sent?.time ?? this.lastInputAt ?? time;
    const request: Request = {
      call,
      step: this.step,
      line,
      startedAt: time ? Math.min(askedAt, time) : askedAt,
      ttlSeconds: this.cache.ttlOf(event),
      model: this.cache.spellingOf(call.model, event.requestedModel),
      effort: effort ?? sent?.event.effort,
      version,
      missReason,
      sent: sent?.event,
    };
    this.estimator.learn(this.step, request);
    this.cache.answered(request);
    const limits = this.currentLimits();
    limits.peak = Math.max(limits.peak, inputOf(call));
    this.branch.step = { from: request, reply: [], added: [], images: imagesAfter(this.step) };
    this.sent = this.lastInputAt = undefined;
    this.answered.add(call.id);
    this.requestCount++;
    this.requests.push(request);
    if (!this.options.keepHistory && this.requests.length > RECENT_REQUESTS) {
      const oldest = this.requests.shift();
      if (oldest) oldest.step = undefined;
    }
  }

  private addUser({ parentUuid, time, version }: TranscriptRecord, event: UserEvent, line: number): void {
    const { origin, outcome } = event;
    if (parentUuid && origin !== 'results' && this.branch.continueFrom(parentUuid) === 'rewound') {
      const { from } = this.step;
      this.cache.keepPrefix(from ? inputOf(from.call) + from.call.output : this.estimator.baseTokens);
    }
    this.step.added.push(...this.items.ofUser(event, line));
    this.lastInputAt = time ?? this.lastInputAt;
    if (version) this.cache.runningOn(version);
    if (outcome?.kind === 'context') this.currentLimits().reportedWindow = outcome.compactWindow;
    else if (outcome) this.cache.typed(outcome);
    if (origin === 'prompt') this.lastPromptAt = time ?? this.lastPromptAt;
    if (origin === 'prompt' || origin === 'results') this.activity = 'working';
    else if (origin === 'interrupt' || origin === 'local') this.activity = 'idle';
  }

  private compact(compaction: CompactionEvent): void {
    if (compaction.automatic && compaction.preTokens) this.currentLimits().compactedAt = compaction.preTokens;
    this.branch.step = { from: undefined, compaction, reply: [], added: [], images: NO_IMAGES };
    this.cache.keepPrefix(this.estimator.baseTokens);
  }

  private remove(toolUseIds: string[], tokens: number): void {
    const before = this.step.removed;
    this.step.removed = {
      toolUseIds: [...(before?.toolUseIds ?? []), ...toolUseIds],
      tokens: (before?.tokens ?? 0) + tokens,
    };
  }

  private replaceResults(replacements: { toolUseId: string; text: string }[], line: number): void {
    for (const { toolUseId, text } of replacements) {
      const isReplaced = (item: { kind: string; toolUseId?: string }) =>
        item.kind === 'toolResult' && item.toolUseId === toolUseId;
      const blocks = [
        { type: 'toolResult' as const, toolUseId, content: [{ type: 'text' as const, text }], isError: false },
      ];
      const preview = this.items.ofUser({ kind: 'user', origin: 'results', blocks }, line);
      const unsent = this.step.added.findIndex(isReplaced);
      if (unsent >= 0) {
        this.step.added.splice(unsent, 1, ...preview);
        continue;
      }
      const sent = this.requests
        .slice(-RECENT_REQUESTS)
        .flatMap((request) => request.step?.added.filter(isReplaced) ?? [])
        .at(-1);
      if (!sent) continue;
      this.remove([toolUseId], this.estimator.tokensOf(sent));
      this.step.added.push(...preview);
    }
  }

  currentLimits(): LimitEvidence {
    const key = this.options.models.get(this.cache.setup?.model ?? '').key;
    // Evidence from before the first request, such as an opening `/context`, belongs to the first model.
    const limits = this.limits.get(key) ?? this.limits.get('') ?? { peak: 0 };
    this.limits.delete('');
    this.limits.set(key, limits);
    return limits;
  }
}
