import type * as vscode from 'vscode';
import { type App, createApp } from './app';
import { registerEstimate } from './estimate/register';
import { registerGuard } from './guard/register';

const FEATURES: ((app: App) => vscode.Disposable)[] = [registerEstimate, registerGuard];

export function activate(context: vscode.ExtensionContext): void {
  const app = createApp(context);
  context.subscriptions.push(...FEATURES.map((register) => register(app)));
}
