import * as vscode from 'vscode';
import type { App } from '../app';

const COMMANDS = [
  'estimateSelection',
  'estimateClipboard',
  'estimateFiles',
  'countExactly',
  'setApiKey',
  'removeApiKey',
] as const;

export function registerEstimate(app: App): vscode.Disposable {
  const register = (name: (typeof COMMANDS)[number]) =>
    vscode.commands.registerCommand(`contextGauge.${name}`, async (clicked?: unknown, selected?: unknown) => {
      const commands = await import('./commands');
      return commands[name](app, urisOf(clicked, selected));
    });
  return vscode.Disposable.from(...COMMANDS.map(register));
}

/** The explorer passes the item that was clicked, then all that are selected. */
function urisOf(clicked: unknown, selected: unknown): vscode.Uri[] {
  const given: unknown[] = Array.isArray(selected) && selected.length ? selected : [clicked];
  return given.filter((entry) => entry instanceof vscode.Uri);
}
