import type * as vscode from 'vscode';
import { type App, createApp } from './app';

const FEATURES: ((app: App) => vscode.Disposable)[] = [];

export function activate(context: vscode.ExtensionContext): void {
  const app = createApp(context);
  context.subscriptions.push(...FEATURES.map((register) => register(app)));
}
