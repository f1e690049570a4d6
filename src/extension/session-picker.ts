import * as vscode from 'vscode';
import { formatDuration } from '../core/format';
import { statusOf } from '../core/status';
import { describeGauge } from '../core/status-words';
import type { ConversationSummary } from '../sessions/engine';
import type { Gauge } from './gauge';
import { labelText } from './safe-text';

const { t } = vscode.l10n;
/** Each change of the list redraws it. */
const REDRAW_MS = 100;

interface SessionItem extends vscode.QuickPickItem {
  path?: string;
}

function itemOf({ path, snapshot, client, isRunning }: ConversationSummary, gauge: Gauge): SessionItem {
  const pricing = gauge.pricing();
  const isFollowed = path === gauge.followed?.path;
  const status = statusOf(snapshot, client, pricing);
  const { lastEventAt } = snapshot.main;
  // The figures are not beside the title, where a long one would push them out of sight.
  const details = [
    status.model && describeGauge(status, pricing.now, t),
    isRunning && t('running'),
    status.modelName,
    lastEventAt && t('{0} ago', formatDuration(pricing.now - lastEventAt)),
    snapshot.cwd,
  ];
  return {
    path,
    iconPath: new vscode.ThemeIcon(path === gauge.pinned ? 'pin' : isFollowed ? 'eye' : 'comment-discussion'),
    label: labelText(snapshot.title || t('New conversation')),
    detail: labelText(details.filter(Boolean).join(' · ')),
  };
}

/** Lists the workspace's conversations, newest first, and pins the one chosen. */
export async function pickSession(gauge: Gauge): Promise<void> {
  const picker = vscode.window.createQuickPick<SessionItem>();
  let isOpen = true;
  picker.placeholder = t('Pin a conversation to the gauge');
  picker.matchOnDetail = true;
  picker.keepScrollPosition = true;
  picker.busy = true;
  picker.items = [{ iconPath: new vscode.ThemeIcon('sync'), label: t('Follow the conversation that I am working in') }];
  picker.onDidAccept(() => {
    const [chosen] = picker.selectedItems;
    if (chosen) void gauge.pin(chosen.path);
    picker.hide();
  });
  picker.onDidHide(() => {
    isOpen = false;
    picker.dispose();
  });
  picker.show();

  // A reader that has crashed is logged, and leaves the list short.
  const paths = await gauge.engine.listSessions().catch(() => []);
  while (isOpen && paths.length) {
    const summaries: ConversationSummary[] = [];
    for (const until = Date.now() + REDRAW_MS; isOpen && paths.length && Date.now() < until; ) {
      const summary = await gauge.engine.summarise(paths.shift() as string).catch(() => undefined);
      if (summary) summaries.push(summary);
    }
    if (!isOpen) return;
    const { activeItems } = picker;
    picker.items = [...picker.items, ...summaries.map((summary) => itemOf(summary, gauge))];
    if (!picker.value) picker.activeItems = activeItems;
  }
  if (isOpen) picker.busy = false;
}
