import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeTooOld } from '../../core/guard/too-old';
import { readClientSettings } from '../../sessions/client-settings';
import { findOldClient } from '../../sessions/guard/client-version';
import { describeForeign, describeNewerDamaged, describeRemoval, describeStart } from '../../sessions/guard/describe';
import { isDamaged, isNewer } from '../../sessions/guard/health';
import { inspectGuard, isLeaving } from '../../sessions/guard/inspect';
import { installGuard, uninstallGuard } from '../../sessions/guard/install';
import { lastHeldPrompt } from '../../sessions/guard/kept';
import { addUser, editorAt } from '../../sessions/guard/users';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { endGuardOffer } from './api';
import { KNOWN_FOLDERS_FILE, knownFolders } from './known-folders';
import { shareSettings } from './share-settings';

const { t } = vscode.l10n;
/** What fits a notification's one line, also in Korean. The editor cuts the rest off, unless there is a button. */
const ONE_LINE = 35;

const showWith = (show: (message: string, ...buttons: string[]) => unknown) => (message: string) =>
  void show(notificationText(message), ...(message.length > ONE_LINE ? [t('Close')] : []));
const inform = showWith(vscode.window.showInformationMessage);
const warn = showWith(vscode.window.showWarningMessage);

export const packagedGuard = ({ context }: App): string => context.asAbsolutePath(join('dist', 'guard'));

/** Gives an installed guard this version's files and the user's settings. Where there is none, it writes nothing. */
export function keepUpToDate(app: App, { insist = false } = {}): void {
  const { configFolder } = app.gauge;
  const { presence, folder } = inspectGuard(configFolder);
  if (presence !== 'installed' || isLeaving(folder)) return;
  const installation = installGuard(configFolder, packagedGuard(app));
  addUser(configFolder, editorAt(app.context.extensionPath));
  shareSettings(app, { insist, isGuardNewer: isNewer(packagedGuard(app), installation) });
  endGuardOffer(app);
  const file = app.context.asAbsolutePath(join('dist', KNOWN_FOLDERS_FILE));
  const folders = knownFolders(file);
  try {
    if (!folders.includes(configFolder)) writeFileSync(file, JSON.stringify({ folders: [...folders, configFolder] }));
  } catch (error) {
    app.log.warn('The guard may have to be removed by its command when the extension is uninstalled.', error);
  }
}

export async function install(app: App): Promise<void> {
  const { configFolder } = app.gauge;
  const panel = vscode.extensions.getExtension('anthropic.claude-code')?.packageJSON.version;
  const old = await findOldClient(configFolder, [panel]);
  if (old?.certain) return warn(describeTooOld(old.version, t));
  const installation = installGuard(configFolder, packagedGuard(app));
  if (installation.presence !== 'installed') return warn(describeForeign(installation, t));
  keepUpToDate(app, { insist: true });
  if (isDamaged(packagedGuard(app), installation)) return warn(describeNewerDamaged(t));
  const { hooksOff } = readClientSettings(configFolder, { cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath });
  const { linkedTo } = installation;
  const installed = linkedTo
    ? t('The guard is installed, through a link to {0}.', linkedTo)
    : t('The guard is installed.');
  (old || hooksOff ? warn : inform)(`${installed} ${describeStart({ hooksOff, oldVersion: old?.version }, t)}`);
}

export async function uninstall(app: App): Promise<void> {
  const removal = await uninstallGuard(app.gauge.configFolder);
  (removal.presence === 'foreign' ? warn : inform)(describeRemoval(removal, t).join(' '));
}

export async function openHeldPrompt({ gauge }: App): Promise<void> {
  const path = lastHeldPrompt(gauge.configFolder);
  if (path) await vscode.window.showTextDocument(vscode.Uri.file(path));
  else inform(t('The guard has held no prompt back.'));
}
