import * as vscode from 'vscode';
import { RULES } from '../../core/advice/rules';
import { ADVICE_KINDS, type AdviceKind } from '../../core/advice/types';
import type { App } from '../app';
import type { Button } from './toast';

const { t } = vscode.l10n;
const SETTING = 'mutedWarnings';
const SNOOZE_MS = 4 * 3_600_000;
const HINT_MS = 8000;

const snoozeKey = (kind: AdviceKind): string => `snoozedUntil.${kind}`;

export const mutedKinds = ({ context, settings }: App): AdviceKind[] =>
  ADVICE_KINDS.filter(
    (kind) => settings.values.mutedWarnings.includes(kind) || context.globalState.get(snoozeKey(kind), 0) > Date.now(),
  );

async function snooze({ context }: App, kind: AdviceKind): Promise<void> {
  await context.globalState.update(snoozeKey(kind), Date.now() + SNOOZE_MS);
  vscode.window.setStatusBarMessage(t('Snoozed for four hours: {0}', RULES[kind].name(t)), HINT_MS);
}

async function turnOff({ settings }: App, kind: AdviceKind): Promise<void> {
  const configuration = vscode.workspace.getConfiguration('contextGauge');
  const isUserSetting = configuration.inspect(SETTING)?.workspaceValue === undefined;
  await configuration.update(SETTING, [...new Set([...settings.values.mutedWarnings, kind])], isUserSetting);
  vscode.window.setStatusBarMessage(t('Turned off in contextGauge.mutedWarnings: {0}', RULES[kind].name(t)), HINT_MS);
}

export const mutingButtons = (app: App, kind: AdviceKind): Button[] => [
  { title: t('Snooze'), run: () => snooze(app, kind) },
  { title: t('Turn Off'), run: () => turnOff(app, kind) },
];
