import { HEARTBEAT_MS, type LiveFacts } from '../../core/guard/facts';
import { conversationFile } from '../../core/guard/files';
import type { Usage } from './client';
import type { Host } from './host';
import { type GuardSession, type Poll, reportedCache } from './session';
import { writeJson } from './store';

/** Keeps one conversation's facts file up to date. */
export class Reporter {
  private breakdown: Usage['context']['breakdown'];
  private counted = { about: '', at: 0 };
  private written = { text: '', at: 0 };
  endedAt: number | undefined;
  /** Writes keep their order, so that none lands after the one that says the conversation has ended. */
  private writing: Promise<unknown> = Promise.resolve();

  constructor(readonly session: GuardSession) {}

  /** Writes only what has changed, and a heartbeat. Counting categories takes the client's time, so not in a turn. */
  async report(host: Host, { usage, chosen, isBusy, read }: Poll, turnEnded: boolean): Promise<void> {
    const mayCount = turnEnded || !isBusy;
    const now = Date.now();
    const about = `${chosen.model} ${usage.context.tokens}`;
    const switched = this.session.switchedIn(chosen);
    // Counting before a model's first response settles some of the client's prompt wording early, and so changes it.
    const isDue = about !== this.counted.about || now - this.counted.at > HEARTBEAT_MS;
    if (!usage.promptCache || switched?.model) {
      this.counted.about = '';
      this.breakdown = undefined;
    } else if (mayCount && isDue) {
      this.counted = { about, at: now };
      this.breakdown = (await host.usageByCategory()).context.breakdown;
    }
    const { breakdown } = this;
    const facts = {
      asks: read !== undefined && !this.session.client.wasRefused,
      thresholdUsd: read?.preferences.thresholdUsd,
      askedAt: this.session.askedAt,
      window: usage.context.window,
      compactWindow: breakdown?.maxTokens,
      compactAt: breakdown?.isAutoCompactEnabled === false ? null : breakdown?.autoCompactThreshold,
      categories: breakdown?.categories.map(({ id, name, kind, tokens }) => ({ id, name, kind, tokens })) ?? [],
      cache: reportedCache(usage),
      switched,
      onPlan: usage.rateLimits.length > 0 || (usage.promptCache ? false : undefined),
    };
    const text = JSON.stringify(facts);
    if (this.endedAt || (text === this.written.text && Math.abs(now - this.written.at) < HEARTBEAT_MS)) return;
    this.written = { text, at: now };
    await this.write(host, facts);
  }

  end(host: Host): Promise<unknown> {
    this.endedAt = Date.now();
    return this.write(host, { asks: false, categories: [] });
  }

  private write(host: Host, known: Omit<LiveFacts, 'format' | 'writtenAt' | 'ended'>): Promise<unknown> {
    const facts = { writtenAt: Date.now(), ended: this.endedAt !== undefined, ...known };
    const write = () => writeJson(host, conversationFile(this.session.id, 'facts'), facts);
    this.writing = this.writing.then(write).catch(host.debug);
    return this.writing;
  }
}
