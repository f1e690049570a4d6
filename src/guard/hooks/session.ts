import type { Situation } from '../../core/advice/types';
import type { Conversation } from '../../core/conversation/conversation';
import { type LiveFacts, withLastRequest, withLiveState } from '../../core/guard/facts';
import type { Hold } from '../../core/guard/hold';
import { LONG_TTL_SECONDS, SHORT_TTL_SECONDS } from '../../core/pricing/price';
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

/** What the client said at one moment, and its transcript as far as it had been written. */
export interface Poll {
  at: number;
  usage: Usage;
  chosen: Chosen;
  isBusy: boolean;
  /** Absent where nothing is held. */
  read?: { conversation: Conversation; complete: boolean; preferences: Preferences };
}

export function reportedCache({ promptCache }: Usage): LiveFacts['cache'] {
  const { expiresAt, ttl } = promptCache ?? {};
  return expiresAt ? { expiresAt, ttlSeconds: ttl === '1h' ? LONG_TTL_SECONDS : SHORT_TTL_SECONDS } : undefined;
}

export function situationOf(conversation: Conversation, { models, thresholdUsd, pastes }: Preferences): Situation {
  const pricing = { now: Date.now(), models };
  return { snapshot: conversation.snapshot(), client: {}, pricing, thresholdUsd, habits: { pastes } };
}

/** One conversation in this client. `/clear` and `/resume` start another. */
export class GuardSession {
  /** What the user last said yes to. Its rewrite is not asked about again at the next send. */
  agreed: Hold | undefined;
  /** A prompt that was priced and put off for a compaction, and is not asked about again. */
  putOff: string | undefined;
  askedAt: number | undefined;
  transcript: Transcript | undefined;
  latest: Poll | undefined;
  /** A command or a switch has come since the last prompt, and `latest` may be from before it. */
  isUnsettled = false;
  private sentWith: Chosen | undefined;
  private chosenAt: number | undefined;

  constructor(
    readonly id: string,
    /** `wasRefused` says that the client did not show the last question. */
    readonly client: { surface: Surface; version: string; wasRefused?: boolean },
  ) {}

  noteSent(): void {
    this.sentWith = this.latest?.chosen;
    this.isUnsettled = false;
  }

  /** Only changes count, because a gateway can answer under another model's name than the one asked for. */
  switchedIn({ model, effort }: Chosen): LiveFacts['switched'] {
    const { sentWith } = this;
    return {
      model: model === sentWith?.model ? undefined : model,
      effort: effort === sentWith?.effort ? undefined : effort,
      at: this.chosenAt,
    };
  }

  async chosen(host: Host): Promise<Chosen> {
    const [model, panel] = await Promise.all([
      host.model(),
      this.client.surface === 'panel' ? host.panelSettings() : undefined,
    ]);
    return { model, effort: panel?.effortLevel };
  }

  async poll(host: Host, preferences: Preferences | undefined): Promise<Poll> {
    const { surface } = this.client;
    const at = Date.now();
    const [usage, chosen, { state, transcriptPath }] = await Promise.all([
      host.usage(),
      this.chosen(host),
      host.info(),
    ]);
    const poll: Poll = { at, usage, chosen, isBusy: state?.status === 'busy' };
    if (JSON.stringify(chosen) !== JSON.stringify(this.latest?.chosen)) this.chosenAt = at;
    if (preferences && surface !== 'headless') {
      if (this.transcript?.file.path !== transcriptPath || this.transcript.models !== preferences.models) {
        this.transcript = new Transcript({ path: transcriptPath, source: { role: 'main' } }, preferences.models);
      }
      poll.read = { ...(await this.transcript.read(host)), preferences };
    }
    if (at >= (this.latest?.at ?? 0) || (this.latest?.at ?? 0) > Date.now()) this.latest = poll;
    return poll;
  }

  /** The transcript, corrected by what the client said. */
  situation({ usage, chosen, read }: Poll): Situation | undefined {
    if (!read) return undefined;
    const situation = situationOf(read.conversation, read.preferences);
    const { snapshot, pricing } = situation;
    const cache = reportedCache(usage);
    const last = read.conversation.main.requests.at(-1);
    const { tokens } = usage.context;
    const isBehind = tokens !== undefined && cache !== undefined && tokens !== (last && inputOf(last.call));
    const state = isBehind
      ? withLastRequest(snapshot.main, { tokens, ...cache }, this.sentWith?.model ?? chosen.model)
      : snapshot.main;
    const switched = snapshot.main.setup ? this.switchedIn(chosen) : chosen;
    const main = withLiveState(state, { cache, switched }, pricing.models);
    // A conversation that another version began has lost its cache, which the transcript shows only after the send.
    const setup = main.setup && { ...main.setup, version: this.client.version };
    return { ...situation, snapshot: { ...snapshot, main: { ...main, setup } } };
  }
}
