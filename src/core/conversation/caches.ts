import { hasPastedImage, imagesDropped } from '../context/images';
import type { CacheEntry, PrefixChange, Setup, ThreadState } from '../context/state';
import type { Request, Step } from '../context/types';
import { lostTokens, missOf } from '../cost/misses';
import type { ModelTable } from '../pricing/models';
import { LONG_TTL_SECONDS, SHORT_TTL_SECONDS } from '../pricing/price';
import type { CommandOutcome, RequestEvent, ResponseEvent, TranscriptRecord } from '../transcript/events';
import { cachedOf, inputOf } from '../transcript/usage';
import { PrefixWatch } from './shapes';

/** A larger read by a first request is a copied history, not just a system prompt and tools. */
const MAX_SHARED_TOKENS = 25_000;

/** Follows what the next request will be sent with, what each model has cached, and the misses. */
export class CacheTracker {
  setup: Setup | undefined;
  chosenEffort: string | undefined;
  chosenAt: ThreadState['chosenAt'] = {};
  /** Prompts with a pasted image that were sent on a warm cache, and those that lost it. */
  readonly pastes = { sent: 0, lost: 0 };
  /** The start of the context that other conversations keep warm, as the last cold start found it. */
  sharedTokens = 0;

  private entries: CacheEntry[] = [];
  private readonly prefix = new PrefixWatch();
  private previous: Request | undefined;
  /** A request on its way, which has renewed the cache unless it fails. */
  private sendingSince: number | undefined;
  private provider: string | undefined;
  private peak = 0;
  private inSubagent = false;

  constructor(private readonly models: ModelTable) {}

  /** Takes what bears on the cache alone. */
  see({ event, time, isSidechain }: TranscriptRecord): void {
    this.inSubagent ||= isSidechain;
    if (event.kind === 'shape') this.prefix.addShape(event);
    else if (event.kind === 'route') this.provider = event.provider;
    else if (event.kind === 'requestFailed' && event.onResume) this.prefix.resumed = true;
    else if (event.kind === 'other' && event.readsCache) this.entries = this.renewedAt(time);
  }

  /** A request that writes nothing does not show its tier. */
  ttlOf({ call, requestedTtlSeconds }: ResponseEvent): number {
    if (call.cacheWrite1h) return LONG_TTL_SECONDS;
    if (call.cacheWrite5m) return SHORT_TTL_SECONDS;
    return requestedTtlSeconds ?? this.entries.at(-1)?.ttlSeconds ?? SHORT_TTL_SECONDS;
  }

  /** A response's id never shows `[1m]`, so an id that was asked for is kept while it names the same model. */
  spellingOf(id: string, requested = this.setup?.model): string {
    return requested && this.isSame(requested, id) ? requested : id;
  }

  typed(outcome: CommandOutcome, time: number | undefined): void {
    this.chosenAt = { ...this.chosenAt, [outcome.kind]: time };
    if (outcome.kind === 'model') {
      this.chosenEffort = outcome.effort ?? this.chosenEffort;
      const { model, fast = this.setup?.fast ?? false } = outcome;
      this.setup = { ...this.setup, model, effort: this.chosenEffort, fast };
    } else if (outcome.kind === 'effort') {
      // `auto` is the model's own level, which is the one in use unless another was chosen.
      if (outcome.effort !== 'auto' || this.chosenEffort) this.change({ effort: outcome.effort });
      this.chosenEffort = outcome.effort === 'auto' ? undefined : outcome.effort;
    } else if (outcome.kind === 'fast') this.change({ fast: outcome.on });
  }

  runningOn(version: string): void {
    if (version !== this.setup?.version) this.change({ version });
  }

  sending({ model, effort, fast = false, shapeHash }: RequestEvent, time: number | undefined): void {
    if (model) this.setup = { ...this.setup, model: this.spellingOf(model), effort, fast, shapeHash };
    this.sendingSince = time;
  }

  failed(): void {
    this.sendingSince = undefined;
  }

  /** Fills in the request's `miss` and `droppedImages`. */
  answered(request: Request): void {
    const { call, model, version, sent, startedAt, ttlSeconds, step } = request;
    // Older clients do not record the effort, so the one typed last stands for it.
    const effort = request.effort ?? (sent ? undefined : this.setup?.effort);
    const setup = { model, effort, fast: call.fast, version, shapeHash: sent?.shapeHash };
    this.setup = setup;
    this.peak = this.previous && this.isSame(this.previous.model, model) ? Math.max(this.peak, inputOf(call)) : 0;
    if (step) this.judge(request, step, setup);
    // Only the first use of fast mode loses the cache.
    const fast = call.fast || this.entries.some((entry) => entry.fast);
    this.entries = this.entries.filter((entry) => !this.isSame(entry.model, model));
    this.entries.push({ ...setup, fast, tokens: cachedOf(call), startedAt, ttlSeconds });
    this.previous = request;
    this.sendingSince = undefined;
  }

  /** The request's own record has come after its response. */
  completed(request: Request): void {
    if (request !== this.previous) return;
    const shapeHash = request.sent?.shapeHash;
    this.change({ shapeHash });
    this.entries = this.entries.map((entry) => (entry === this.entries.at(-1) ? { ...entry, shapeHash } : entry));
  }

  /** After a rewind or a compaction, only the first `tokens` are still a prefix of the context. */
  keepPrefix(tokens: number): void {
    this.entries = this.entries.map((entry) => ({ ...entry, tokens: Math.min(entry.tokens, tokens) }));
  }

  caches(): CacheEntry[] {
    return this.renewedAt(this.sendingSince);
  }

  /** A change to the system prompt or tools that the next request will bring. */
  comingChange(step: Step): PrefixChange['cause'] | undefined {
    const { setup } = this;
    const entry = setup && this.entries.find((known) => this.isSame(known.model, setup.model));
    return entry && this.prefix.comingChange(entry, setup, step);
  }

  private judge(request: Request, step: Step, setup: Setup): void {
    const { previous, inSubagent, provider, models } = this;
    const { resumed } = this.prefix;
    const { call } = request;
    const entry = this.entries.at(-1);
    const lostCache = step.from !== undefined && lostTokens(step.from.call, call) > 0;
    request.droppedImages = imagesDropped(step, inputOf(call), lostCache, models.get(request.model), this.peak);
    if (previous && entry) {
      const prefixChange = this.prefix.change(entry, setup);
      const evidence = { request, step, previous, entry, setup, prefixChange, resumed, inSubagent, provider, models };
      request.miss = missOf(evidence);
    }
    const cause = request.miss?.cause;
    this.prefix.answered(step);
    const coldStart = !previous || (cause && call.time - previous.call.time > previous.ttlSeconds * 1000);
    if (coldStart) this.sharedTokens = call.cacheRead > MAX_SHARED_TOKENS ? 0 : call.cacheRead;
    // A paste that met a cache already lost, or that forced old images out, says nothing about the odds.
    if (step.from && hasPastedImage(step) && !request.droppedImages && (!cause || cause === 'image')) {
      this.pastes.sent++;
      if (cause) this.pastes.lost++;
    }
  }

  /** The entries after a request of the current model at `time`, which renews that model's if it is still there. */
  private renewedAt(time = 0): CacheEntry[] {
    return this.entries.map((entry) => {
      const age = time - entry.startedAt;
      const renewed = age > 0 && age < entry.ttlSeconds * 1000 && this.isSame(entry.model, this.setup?.model ?? '');
      return renewed ? { ...entry, startedAt: time } : entry;
    });
  }

  private isSame(a: string, b: string): boolean {
    return a === b || this.models.get(a).key === this.models.get(b).key;
  }

  private change(change: Partial<Setup>): void {
    if (this.setup) this.setup = { ...this.setup, ...change };
  }
}
