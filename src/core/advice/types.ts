import type { Snapshot } from '../context/state';
import type { ClientSettings } from '../cost/limits';
import type { Pricing } from '../cost/quote';
import type { Tokenizer } from '../pricing/models';
import type { Translate } from '../text';
import type { ImageSize } from '../tokens/images';
import type { SlashCommand } from './commands';
import type { Habits } from './habits';

export const DEFAULT_THRESHOLD_USD = 0.5;

/** Most pressing first. Each has a row in `rules.ts`, and a place in the `mutedWarnings` setting. */
export const ADVICE_KINDS = [
  'switch',
  'paste',
  'cold',
  'expiring',
  'nearLimit',
  'payback',
  'miss',
  'subagents',
] as const;
export type AdviceKind = (typeof ADVICE_KINDS)[number];

/** An image in the client's prompt box. */
export interface PastedImage {
  /** Absent when the file cannot be read as an image. */
  size?: ImageSize;
  bytes: number;
  at: number;
}

/** A text in the client's prompt box: its upper bound on each tokenizer, since the model can still change. */
export interface PastedText extends Record<Tokenizer, number> {
  at: number;
}

/** All that advice is decided from. */
export interface Situation {
  snapshot: Snapshot;
  client: ClientSettings;
  pricing: Pricing;
  thresholdUsd: number;
  habits?: Habits;
  pasted?: PastedImage[];
  pastedTexts?: PastedText[];
  /** The last sign of the user at this conversation, such as its client starting or its window taking the focus. */
  presentAt?: number;
  /** The running client says that it is in a turn, which a transcript shows only once a tool is called. */
  busy?: boolean;
}

/** A button that has commands run in Claude Code, in order. `usd` is the price that its advice names for them. */
export interface CommandOffer {
  id: 'compact' | 'compactFirst' | 'clear' | 'switchBack';
  commands: SlashCommand[];
  usd: number | null;
}
/** A button that opens the dashboard. */
export type DetailsOffer = { id: 'details'; view: 'misses' | 'subagents' };
export type Offer = CommandOffer | DetailsOffer;
export type OfferId = Offer['id'];

export interface Advice<Kind extends AdviceKind = AdviceKind> {
  kind: Kind;
  /** The cost that acting can avoid, or `null` when the price is unknown. */
  stakeUsd: number | null;
  /** Enough is at stake for the status bar's warning background. */
  warning: boolean;
  /** When it became worth a notification. Absent while it belongs only in the status bar. */
  dueAt?: number;
  /** Advice of one kind with the same facts is the same advice. */
  facts: string;
  /** The size that the advice is about, at its upper bound. */
  tokens: number;
  offers: Offer[];
  /** The kinds that warn of what it reports. After one of them, or the guard's question, the user chose it. */
  forewarnedBy?: AdviceKind[];
  /** Read them through `describeAdvice`, which leaves out the empty ones. */
  sentences(t: Translate): string[];
  /** For the status bar, beside the gauge: what the gauge's own figures leave out. */
  brief?(t: Translate): string;
}
