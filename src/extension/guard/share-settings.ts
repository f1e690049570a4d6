import { hostname } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { type EditorSettings, withEditorSettings } from '../../core/guard/editor-settings';
import { type GuardSettings, settingsSchema } from '../../core/guard/settings';
import { changeSettings } from '../../sessions/guard/settings-file';
import { pastesSoFar } from '../advice/habits';
import type { App } from '../app';

/** One guard serves every project, so only the user's own settings reach it, never a workspace's. */
function userSettings(context: vscode.ExtensionContext): EditorSettings {
  const configuration = vscode.workspace.getConfiguration('contextGauge');
  const own = <Key extends 'thresholdUsd' | 'waitSeconds' | 'models'>(key: Key, setting: string) => {
    const value = configuration.inspect(setting)?.globalValue;
    return v.is(settingsSchema.entries[key], value) ? (value as GuardSettings[Key]) : undefined;
  };
  return {
    thresholdUsd: own('thresholdUsd', 'warnAboveUsd'),
    waitSeconds: own('waitSeconds', 'guardWaitSeconds'),
    models: own('models', 'models'),
    pastes: pastesSoFar(context),
    language: vscode.l10n.bundle && vscode.env.language,
  };
}

/** Gives the guard what the user chose in this editor, and leaves what they chose in another. */
export function shareSettings({ context, gauge }: App, options: { insist: boolean; isGuardNewer: boolean }): void {
  // This storage is one profile's, as the settings are, but remote windows share it with local ones.
  const key = `guardChoices ${hostname()} ${gauge.configFolder}`;
  const [now, before] = [userSettings(context), context.globalState.get<EditorSettings>(key, {})];
  const messages = vscode.l10n.bundle ?? {};
  changeSettings(gauge.configFolder, (saved) => withEditorSettings(saved, { now, before, messages, ...options }));
  if (!isDeepStrictEqual(now, before)) void context.globalState.update(key, now);
}
