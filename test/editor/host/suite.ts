import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { until } from '../../support/wait';

/** Runs inside the extension host, on the desktop and in the browser build alike. */
export async function run() {
  const extension = vscode.extensions.getExtension('context-gauge.context-gauge');
  assert.ok(extension, 'The extension is not installed.');
  await until('the extension to activate by itself', () => extension.isActive);

  const declared: string[] = (extension.packageJSON.contributes.commands ?? []).map(({ command }) => command);
  assert.ok(declared.includes('contextGauge.openDashboard'), 'package.json lacks the dashboard command.');
  const registered = await vscode.commands.getCommands();
  const missing = declared.filter((command) => !registered.includes(command));
  assert.deepEqual(missing, [], `In package.json, but not registered: ${missing.join(', ')}`);
  console.log(`VS Code ${vscode.version}: the extension is active, with its ${declared.length} commands.`);
}
