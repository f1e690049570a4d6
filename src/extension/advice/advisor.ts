import * as vscode from 'vscode';
import { adviceFor, nextChangeAt, RULES } from '../../core/advice/rules';
import type { Advice, AdviceKind, CommandOffer, PastedText, Situation } from '../../core/advice/types';
import { PastedImages, pasteFolderOf } from '../../sessions/advice/pasted-images';
import type { Followed } from '../../sessions/follower';
import { isPanel } from '../../sessions/running';
import type { Gauge } from '../gauge';
import type { Settings } from '../settings';
import { LearnedHabits } from './habits';
import { Presence } from './presence';

/** Advice with an expiry for its deadline holds a countdown. */
const COUNTDOWN_MS = 20_000;
/** Timers stand still while the machine sleeps, and overflow past 24 days. */
const LONGEST_WAIT_MS = 3_600_000;

/** Keeps the advice that stands for the followed conversation. The status bar, notifications and dashboard read it. */
export class Advisor implements vscode.Disposable {
  /** Most pressing first. Put it into words with `describeAdvice`, and act on it with `takeOffer`. */
  standing: Advice[] = [];
  /** The conversation that it is for. */
  about: Followed | undefined;
  situation: Situation | undefined;
  readonly watchingSince = Date.now();
  readonly presence: Presence;

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires each time that the advice has been worked out again, also to the same result. */
  readonly onDidChange = this.changed.event;
  private readonly habits: LearnedHabits;
  private readonly subscriptions: vscode.Disposable;
  private pasted: PastedImages | undefined;
  private texts: { path: string; pasted: PastedText[] } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly gauge: Gauge,
    private readonly settings: Settings,
    log: vscode.LogOutputChannel,
  ) {
    const refresh = () => this.refresh();
    this.presence = new Presence(gauge, refresh);
    this.habits = new LearnedHabits(context, log, refresh);
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.presence,
      this.habits,
      gauge.onDidChange(refresh),
      settings.onDidChange(refresh),
      vscode.window.onDidChangeWindowState(refresh),
    );
  }

  refresh(): void {
    const { followed } = this.gauge;
    clearTimeout(this.timer);
    this.presence.observe(followed);
    this.watchPastes(followed);
    this.about = followed?.complete ? followed : undefined;
    const situation = this.about && this.situationOf(this.about);
    this.situation = situation;
    this.standing = situation ? adviceFor(situation) : [];
    if (situation) this.wakeAtNextChange(situation);
    this.changed.fire();
  }

  /** Advice can turn into other advice with the same offer, as an expiring cache does into a cold one. */
  offer(id: CommandOffer['id'], kind?: AdviceKind): CommandOffer | undefined {
    const offers = [...this.standing.filter((advice) => advice.kind === kind), ...this.standing].flatMap(
      (advice) => advice.offers,
    );
    return offers.find((offer): offer is CommandOffer => offer.id === id);
  }

  /** The same text pasted again only unfolds its placeholder. */
  notePastedText(path: string, text: PastedText): void {
    const earlier = this.texts?.path === path ? (this.situation?.pastedTexts ?? []) : [];
    this.texts = {
      path,
      pasted: [...earlier.filter((other) => other.old !== text.old || other.new !== text.new), text],
    };
    this.refresh();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.pasted?.dispose();
    this.subscriptions.dispose();
  }

  private situationOf(followed: Followed): Situation {
    // A prompt that was queued during a turn is no prompt in the transcript.
    const isUnsent = ({ at }: { at: number }) => !this.presence.hasEnded && at > (followed.running?.promptedAt ?? 0);
    return {
      snapshot: followed.snapshot,
      client: followed.client,
      pricing: this.gauge.pricing(),
      thresholdUsd: this.settings.values.warnAboveUsd,
      habits: this.habits.beside(followed, this.gauge.configFolder),
      pasted: this.pasted?.images.filter(isUnsent),
      pastedTexts: this.texts?.path === followed.path ? this.texts.pasted.filter(isUnsent) : [],
      presentAt: this.presence.presentAt,
      busy: followed.running?.status === 'busy',
    };
  }

  private wakeAtNextChange(situation: Situation): void {
    const at = nextChangeAt(situation);
    if (at === undefined) return;
    const countsDown = this.standing.some(({ kind }) => RULES[kind].deadline === 'expiry');
    const wait = Math.min(at - situation.pricing.now, countsDown ? COUNTDOWN_MS : LONGEST_WAIT_MS);
    this.timer = setTimeout(() => this.refresh(), wait);
  }

  private watchPastes(followed: Followed | undefined): void {
    // The panel's images arrive there only as they are sent.
    const folder = followed && !isPanel(followed.running) ? pasteFolderOf(followed.path) : undefined;
    if (folder === this.pasted?.folder) return;
    this.pasted?.dispose();
    this.pasted = folder ? new PastedImages(folder, this.watchingSince, () => this.refresh()) : undefined;
  }
}
