import { type ModelTable, modelKey } from '../cost/models';
import { LONG_TTL_SECONDS, SHORT_TTL_SECONDS } from '../cost/price';
import type { CommandOutcome, RequestEvent, ResponseEvent } from '../transcript/events';
import { cachedOf } from '../transcript/usage';
import type { Request } from './history';
import type { CacheEntry, Setup } from './state';

/** Follows what the next request will be sent with, and what each model has cached. */
export class CacheTracker {
  setup: Setup | undefined;
  private entries: CacheEntry[] = [];
  /** A request on its way, which has renewed the cache unless it fails. */
  private sendingSince: number | undefined;

  constructor(private readonly models: ModelTable) {}

  /** A request that writes nothing does not show its tier. */
  ttlOf({ call, requestedTtlSeconds }: ResponseEvent): number {
    if (call.cacheWrite1h) return LONG_TTL_SECONDS;
    if (call.cacheWrite5m) return SHORT_TTL_SECONDS;
    return requestedTtlSeconds ?? this.entries.at(-1)?.ttlSeconds ?? SHORT_TTL_SECONDS;
  }

  /** A response's id never shows `[1m]`, so an id that was asked for is kept while it names the same model. */
  spellingOf(id: string, requested = this.setup?.model): string {
    return requested && this.models.get(requested).key === this.models.get(id).key ? requested : id;
  }

  typed(outcome: CommandOutcome): void {
    if (outcome.kind === 'model') {
      this.setup = { fast: false, ...this.setup, model: outcome.model, effort: outcome.effort ?? this.setup?.effort };
    } else if (outcome.kind === 'effort') this.change({ effort: outcome.effort });
    else if (outcome.kind === 'fast') this.change({ fast: outcome.on });
  }

  runningOn(version: string): void {
    if (version !== this.setup?.version) this.change({ version });
  }

  sending({ model, effort, shapeHash }: RequestEvent, time: number | undefined): void {
    if (model) this.setup = { fast: false, ...this.setup, model: this.spellingOf(model), effort, shapeHash };
    this.sendingSince = time;
  }

  failed(): void {
    this.sendingSince = undefined;
  }

  answered({ call, model, effort, version, sent, startedAt, ttlSeconds }: Request): void {
    const { key } = this.models.get(model);
    const isOwn = (entry: CacheEntry) => this.models.get(entry.model).key === key;
    this.setup = { model, effort, fast: call.fast, version, shapeHash: sent?.shapeHash };
    // Only the first use of fast mode loses the cache.
    const fast = call.fast || this.entries.some((entry) => isOwn(entry) && entry.fast);
    const others = this.entries.filter((entry) => !isOwn(entry));
    this.entries = [...others, { ...this.setup, fast, tokens: cachedOf(call), startedAt, ttlSeconds }];
    this.sendingSince = undefined;
  }

  /** After a rewind or a compaction, only the first `tokens` are still a prefix of the context. */
  keepPrefix(tokens: number): void {
    this.entries = this.entries.map((entry) => ({ ...entry, tokens: Math.min(entry.tokens, tokens) }));
  }

  caches(): CacheEntry[] {
    const { sendingSince = 0, setup } = this;
    return this.entries.map((entry) => {
      const age = sendingSince - entry.startedAt;
      const renewed =
        age > 0 && age < entry.ttlSeconds * 1000 && modelKey(entry.model) === modelKey(setup?.model ?? '');
      return renewed ? { ...entry, startedAt: sendingSince } : entry;
    });
  }

  private change(change: Partial<Setup>): void {
    if (this.setup) this.setup = { ...this.setup, ...change };
  }
}
