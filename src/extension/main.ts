import type * as vscode from 'vscode';
import { registerAdvice } from './advice/register';
import { type App, createApp } from './app';
import { registerDashboard } from './dashboard/register';
import { registerEstimate } from './estimate/register';
import { registerGuard } from './guard/register';

const FEATURES: ((app: App) => vscode.Disposable)[] = [
  registerDashboard,
  registerAdvice,
  registerEstimate,
  registerGuard,
];

export function activate(context: vscode.ExtensionContext): void {
  const app = createApp(context);
  context.subscriptions.push(...FEATURES.map((register) => register(app)));
}
