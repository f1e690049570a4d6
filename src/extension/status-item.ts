import * as vscode from 'vscode';
import { type Status, statusOf } from '../core/status';
import { describeGauge } from '../core/status-words';
import type { Gauge } from './gauge';
import { labelText } from './safe-text';
import { absenceTooltip, gaugeTooltip } from './tooltip';

const { t } = vscode.l10n;
const MINUTE = 60_000;
const WARNING = new vscode.ThemeColor('statusBarItem.warningBackground');

/** What another feature adds to the item, all of it plain text. */
export interface StatusExtra {
  /** Follows the gauge in the status bar. */
  text: string;
  warning: boolean;
  /** Paragraphs of the tooltip. */
  lines: string[];
}

const NO_EXTRA: StatusExtra = { text: '', warning: false, lines: [] };

/** When the countdown next shows another figure: each minute, and each second in the last one. */
function nextTickIn({ cache }: Status, now: number): number | undefined {
  if (cache.state !== 'warm' || cache.expiresAt === null) return undefined;
  const left = cache.expiresAt - now;
  return left < MINUTE + 1000 ? (left % 1000) + 1 : ((left + 1000) % MINUTE) + 1;
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('gauge', vscode.StatusBarAlignment.Right, 100);
  /** In the order in which they show. */
  private readonly extras = { advice: NO_EXTRA, guard: NO_EXTRA };
  private readonly subscription: vscode.Disposable;
  private tick: NodeJS.Timeout | undefined;
  private shown = '';

  constructor(private readonly gauge: Gauge) {
    this.item.name = 'Context Gauge';
    this.item.command = 'contextGauge.openDashboard';
    this.subscription = gauge.onDidChange(() => this.render());
    this.item.text = '$(dashboard)';
    this.item.show();
  }

  setExtra(owner: 'advice' | 'guard', extra: StatusExtra): void {
    if (JSON.stringify(extra) === JSON.stringify(this.extras[owner])) return;
    this.extras[owner] = extra;
    this.render();
  }

  dispose(): void {
    clearTimeout(this.tick);
    this.subscription.dispose();
    this.item.dispose();
  }

  private render(): void {
    const { followed, absence, configFolder } = this.gauge;
    clearTimeout(this.tick);
    if (!followed) {
      this.show(`$(dashboard) ${absence ? t('no session') : ''}`.trim(), absenceTooltip(absence, configFolder), false);
      return;
    }
    const status = statusOf(followed.snapshot, followed.client, this.gauge.pricing());
    const now = Date.now();
    const extras = Object.values(this.extras);
    const reading = status.model ? describeGauge(status, now, t) : `$(dashboard) ${t('new conversation')}`;
    const text = [reading, ...extras.flatMap((extra) => (extra.text ? labelText(extra.text) : []))].join(' · ');
    const notes = extras.flatMap((extra) => extra.lines);
    const warning = extras.some((extra) => extra.warning);
    this.show(text, gaugeTooltip(followed, status, now, notes), warning);
    const wait = nextTickIn(status, now);
    if (wait) this.tick = setTimeout(() => this.render(), wait);
  }

  /** Setting the same values again would redraw a tooltip that is being read. */
  private show(text: string, tooltip: vscode.MarkdownString, warning: boolean): void {
    const shown = JSON.stringify([text, tooltip.value, warning]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = warning ? WARNING : undefined;
  }
}
