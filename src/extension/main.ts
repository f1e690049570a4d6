import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { startGauge } from './app';

/** The reader's thread starts first, and the rest loads in short turns while it boots. */
export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const gaugeApp = startGauge(context);
  await nextTurn();
  const { addFeatures } = await import('./features');
  await nextTurn();
  addFeatures(gaugeApp);
}
