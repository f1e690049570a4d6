import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { GUARD_FILES } from '../../core/guard/files';
import { DEFAULT_SETTINGS, type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { describeTooOld } from '../../core/guard/versions';
import { namesIn } from '../../sessions/files';
import { findOldClient } from '../../sessions/guard/client-version';
import { guardFolder } from '../../sessions/guard/folder';
import { describeForeign, inspectGuard } from '../../sessions/guard/inspect';
import { installGuard, uninstallGuard } from '../../sessions/guard/install';
import { pastesSoFar } from '../advice/habits';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { endGuardOffer } from './api';
import { KNOWN_FOLDERS_FILE, knownFolders } from './known-folders';

const { t } = vscode.l10n;
const inform = (message: string) => void vscode.window.showInformationMessage(notificationText(message));
const warn = (message: string) => void vscode.window.showWarningMessage(notificationText(message));

/** One guard serves every project, so only the user's own settings reach it, never a workspace's. */
function userSettings(context: vscode.ExtensionContext): GuardSettings {
  const configuration = vscode.workspace.getConfiguration('contextGauge');
  const own = <Key extends 'thresholdUsd' | 'waitSeconds' | 'models'>(key: Key, setting: string) => {
    const value = configuration.inspect(setting)?.globalValue;
    return (v.is(settingsSchema.entries[key], value) ? value : DEFAULT_SETTINGS[key]) as GuardSettings[Key];
  };
  return {
    ...DEFAULT_SETTINGS,
    thresholdUsd: own('thresholdUsd', 'warnAboveUsd'),
    waitSeconds: own('waitSeconds', 'guardWaitSeconds'),
    models: own('models', 'models'),
    pastes: pastesSoFar(context),
    language: vscode.env.language,
    messages: vscode.l10n.bundle ?? {},
  };
}

const installFrom = ({ context, gauge }: App) =>
  installGuard(gauge.configFolder, context.asAbsolutePath(join('dist', 'guard')), userSettings(context));

/** Gives an installed guard this version's files and the user's settings. Where there is none, it writes nothing. */
export function keepUpToDate(app: App): void {
  const { configFolder } = app.gauge;
  const isInstalled = inspectGuard(configFolder).presence === 'installed';
  void vscode.commands.executeCommand('setContext', 'contextGauge.guardInstalled', isInstalled);
  if (!isInstalled) return;
  installFrom(app);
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
  const panel = vscode.extensions.getExtension('anthropic.claude-code')?.packageJSON.version;
  const old = await findOldClient(app.gauge.configFolder, [panel]);
  if (old?.certain) return warn(describeTooOld(old.version, t));
  const installation = installFrom(app);
  if (installation.presence !== 'installed') return warn(describeForeign(installation, t));
  keepUpToDate(app);
  if (old) warn(`${t('The guard is installed.')} ${describeTooOld(old.version, t)}`);
  else inform(`${t('The guard is installed.')} ${t('It starts with your next Claude Code conversation.')}`);
}

export async function uninstall(app: App): Promise<void> {
  const installation = await uninstallGuard(app.gauge.configFolder);
  keepUpToDate(app);
  if (installation.presence === 'foreign') warn(describeForeign(installation, t));
  else inform(installation.presence === 'absent' ? t('The guard is not installed.') : t('The guard is removed.'));
}

export async function openHeldPrompt({ gauge }: App): Promise<void> {
  const folder = join(guardFolder(gauge.configFolder), GUARD_FILES.drafts);
  const name = namesIn(folder).findLast((candidate) => candidate.endsWith('.txt'));
  if (name) await vscode.window.showTextDocument(vscode.Uri.file(join(folder, name)));
  else inform(t('The guard has held no prompt back.'));
}
