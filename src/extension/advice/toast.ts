import * as vscode from 'vscode';
import { notificationText } from '../safe-text';

const { t } = vscode.l10n;
/** VS Code hides a toast by itself about this soon, and never says that it has. */
const SHOWN_MS = 15_000;

export interface Button {
  title: string;
  run(): unknown;
}

let unanswered: { until: number } | undefined;

/** How much longer the last notification may be in front of the user. */
export const toastBusyFor = (): number => Math.max(0, (unanswered?.until ?? 0) - Date.now());

/** Shows one notification in place of the one before, which stays in the notification centre. */
export async function showToast(severity: 'info' | 'warning', text: string, buttons: Button[] = []): Promise<void> {
  const [before, own] = [unanswered, { until: Date.now() + SHOWN_MS }];
  unanswered = own;
  // An extension cannot close its own notification, and a window without the focus keeps a toast up for any time.
  if (before) await vscode.commands.executeCommand('notifications.hideToasts');
  const show = severity === 'info' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  // Without a button, a toast shows only its first line.
  const titles = buttons.length ? buttons.map((button) => button.title) : [t('OK')];
  const title = await show(notificationText(text), ...titles);
  if (unanswered === own) unanswered = undefined;
  await buttons.find((button) => button.title === title)?.run();
}
