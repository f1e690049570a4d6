import * as vscode from 'vscode';
import { notificationText } from '../safe-text';

const { t } = vscode.l10n;
/** VS Code hides a toast by itself about this soon, and never says that it has. */
const SHOWN_MS = 15_000;

export interface Button {
  title: string;
  run(): unknown;
}

interface Notice {
  say(text: string): void;
  close(isDone: boolean): void;
  /** False when the user, or another notice, closed it. */
  closed: Promise<boolean>;
}

let unanswered: { until: number } | undefined;
let notice: Notice | undefined;

/** A notification that stays until it is closed. VS Code lets only one of progress do that. */
export function showNotice(): Notice {
  notice?.close(false);
  const own: Notice = { say: () => {}, close: () => {}, closed: Promise.resolve(false) };
  own.closed = new Promise<boolean>((resolve) => {
    own.close = resolve;
  }).finally(() => {
    if (notice === own) notice = undefined;
  });
  void vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, cancellable: true },
    (progress, token) => {
      own.say = (text) => progress.report({ message: notificationText(text) });
      token.onCancellationRequested(() => own.close(false));
      return own.closed;
    },
  );
  notice = own;
  return own;
}

/** How much longer the last notification may be in front of the user. */
export const toastBusyFor = (): number => Math.max(0, (unanswered?.until ?? 0) - Date.now());

/** Shows one notification in place of the one before, which stays in the notification centre. */
export async function showToast(severity: 'info' | 'warning', text: string, buttons: Button[] = []): Promise<void> {
  const [before, own] = [unanswered, { until: Date.now() + SHOWN_MS }];
  unanswered = own;
  // An extension cannot close its own notification, and a window without the focus keeps a toast up for any time.
  if (before && !notice) await vscode.commands.executeCommand('notifications.hideToasts');
  const show = severity === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  // Without a button, a toast shows only its first line.
  const titles = buttons.length ? buttons.map((button) => button.title) : [t('OK')];
  const title = await show(notificationText(text), ...titles);
  if (unanswered === own) unanswered = undefined;
  await buttons.find((button) => button.title === title)?.run();
}
