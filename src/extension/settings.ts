import * as v from 'valibot';
import * as vscode from 'vscode';
import { ADVICE_KINDS } from '../core/advice/types';
import { settingsSchema } from '../core/guard/settings';
import { describeIssue, modelOverridesSchema } from '../core/pricing/model-schema';
import { notificationText } from './safe-text';

const { t } = vscode.l10n;
const SECTION = 'contextGauge';

/** Each setting's default is the one in package.json. */
const SCHEMAS = {
  configFolder: v.pipe(v.string(), v.trim(), v.regex(/^($|~$|~?[\\/]|[a-z]:[\\/])/i, 'Expected an absolute path')),
  models: modelOverridesSchema,
  warnAboveUsd: v.pipe(v.number(), v.minValue(0)),
  mutedWarnings: v.array(v.picklist(ADVICE_KINDS)),
  pricePastes: v.boolean(),
  guardWaitSeconds: settingsSchema.entries.waitSeconds,
};

export type SettingValues = { [Key in keyof typeof SCHEMAS]: v.InferOutput<(typeof SCHEMAS)[Key]> };

/** The settings, always valid and always current. */
export class Settings implements vscode.Disposable {
  values: SettingValues;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private complaints: string[] = [];
  private readonly subscription = vscode.workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration(SECTION)) return;
    this.values = this.read();
    this.changed.fire();
  });

  constructor(private readonly log: vscode.LogOutputChannel) {
    this.values = this.read();
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }

  private read(): SettingValues {
    const configuration = vscode.workspace.getConfiguration(SECTION);
    const complaints: string[] = [];
    const entries = Object.entries(SCHEMAS).map(([key, schema]) => {
      const result = v.safeParse(schema, configuration.get(key));
      if (result.success) return [key, result.output];
      const name = `${SECTION}.${key}`;
      const complaint = t('{0} is invalid, so its default is used. {1}', name, describeIssue(result.issues));
      if (!this.complaints.includes(complaint)) void this.complain(name, complaint);
      complaints.push(complaint);
      return [key, v.parse(schema, configuration.inspect(key)?.defaultValue)];
    });
    this.complaints = complaints;
    return Object.fromEntries(entries);
  }

  private async complain(name: string, complaint: string): Promise<void> {
    this.log.warn(complaint);
    const open = await vscode.window.showWarningMessage(notificationText(complaint), t('Open Settings'));
    if (open) await vscode.commands.executeCommand('workbench.action.openSettings', name);
  }
}
