import type { Situation } from '../../core/advice/advice';
import type { Conversation } from '../../core/conversation/conversation';
import { LONG_TTL_SECONDS, SHORT_TTL_SECONDS } from '../../core/cost/price';
import { type LiveFacts, withLastRequest, withLiveState } from '../../core/guard/facts';
import type { Hold } from '../../core/guard/hold';
import { inputOf } from '../../core/transcript/usage';
import type { Usage } from './client';
import type { Host } from './host';
import type { Preferences } from './store';
import { Transcript } from './transcript';

/** Where the user is. Nobody is at a `headless` run. */
export type Surface = 'terminal' | 'panel' | 'headless';

interface Chosen {
  model: string;
  /** From the panel's effort control, which raises no event. */
  effort?: string;
}

export function reportedCache({ promptCache }: Usage): LiveFacts['cache'] {
  const { expiresAt, ttl } = promptCache ?? {};
  return expiresAt ? { expiresAt, ttlSeconds: ttl === '1h' ? LONG_TTL_SECONDS : SHORT_TTL_SECONDS } : undefined;
}

export function situationOf(conversation: Conversation, { models, thresholdUsd }: Preferences): Situation {
  return { snapshot: conversation.snapshot(), client: {}, pricing: { now: Date.now(), models }, thresholdUsd };
}

/** One conversation in this client. `/clear` and `/resume` start another. */
export class Session {
  /** What the user last said yes to. Its rewrite is not asked about again at the next send. */
  agreed: Hold | undefined;
  /** A prompt that was priced and put off for a compaction, and is not asked about again. */
  putOff: string | undefined;
  transcript: Transcript | undefined;
  private sentWith: Chosen | undefined;

  constructor(
    readonly id: string,
    readonly surface: Surface,
  ) {}

  async noteSent(host: Host): Promise<void> {
    this.sentWith = await this.chosen(host);
  }

  /** Only changes count, because a gateway can answer under another model's name than the one asked for. */
  switchedIn({ model, effort }: Chosen): LiveFacts['switched'] {
    const { sentWith } = this;
    return {
      model: model === sentWith?.model ? undefined : model,
      effort: effort === sentWith?.effort ? undefined : effort,
    };
  }

  async chosen(host: Host): Promise<Chosen> {
    const [model, panel] = await Promise.all([
      host.model(),
      this.surface === 'panel' ? host.panelSettings() : undefined,
    ]);
    return { model, effort: panel?.effortLevel };
  }

  async readTranscript(host: Host, { models }: Preferences): ReturnType<Transcript['read']> {
    const { transcriptPath } = await host.info();
    if (this.transcript?.path !== transcriptPath || this.transcript.models !== models) {
      this.transcript = new Transcript(transcriptPath, models);
    }
    return this.transcript.read(host);
  }

  /** The transcript, corrected by what the client knows now. */
  async situation(host: Host, preferences: Preferences): Promise<Situation & { complete: boolean }> {
    const [{ conversation, complete }, usage, chosen] = await Promise.all([
      this.readTranscript(host, preferences),
      host.usage(),
      this.chosen(host),
    ]);
    const situation = situationOf(conversation, preferences);
    const { snapshot } = situation;
    const switched = snapshot.main.setup ? this.switchedIn(chosen) : chosen;
    const cache = reportedCache(usage);
    const last = conversation.main.requests.at(-1);
    const { tokens } = usage.context;
    const isBehind = tokens !== undefined && cache !== undefined && tokens !== (last && inputOf(last.call));
    const state = isBehind
      ? withLastRequest(snapshot.main, { tokens, ...cache }, this.sentWith?.model ?? chosen.model)
      : snapshot.main;
    const main = withLiveState(state, { cache, switched }, preferences.models);
    return { ...situation, snapshot: { ...snapshot, main }, complete };
  }
}
