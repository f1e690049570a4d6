import * as vscode from 'vscode';
import { DESTINATIONS } from '../../core/dashboard/views';
import type { App } from '../app';
import type { Page } from './page';
import { RecordDocuments } from './records';

const PANEL = 'contextGauge.dashboard';
const SIDEBAR = 'contextGauge.sidebar';
/** A hidden page is kept as it is, scroll and paste included. It has no timers, and its worker is ended. */
const KEEP = { retainContextWhenHidden: true };

export function registerDashboard(app: App): vscode.Disposable {
  const records = new RecordDocuments();
  let current: { panel: vscode.WebviewPanel; page: Promise<Page> } | undefined;

  async function fill(frame: vscode.WebviewPanel | vscode.WebviewView): Promise<Page> {
    const { Page } = await import('./page');
    return new Page(app, frame, records);
  }

  function adopt(panel: vscode.WebviewPanel) {
    const adopted = { panel, page: fill(panel) };
    current = adopted;
    panel.iconPath = vscode.Uri.joinPath(app.context.extensionUri, 'media', 'icon.png');
    panel.onDidDispose(() => {
      if (current === adopted) current = undefined;
    });
    return adopted;
  }

  /** With a view's name it shows that view of the followed conversation. */
  async function open(name: unknown): Promise<void> {
    current?.panel.reveal();
    const { page } =
      current ?? adopt(vscode.window.createWebviewPanel(PANEL, 'Context Gauge', vscode.ViewColumn.Active, KEEP));
    (await page).showFollowed(DESTINATIONS.find((known) => known === name));
  }

  return vscode.Disposable.from(
    records,
    vscode.commands.registerCommand('contextGauge.openDashboard', open),
    vscode.window.registerWebviewPanelSerializer(PANEL, {
      deserializeWebviewPanel: async (panel) => {
        // A tab in the background is restored only when it is shown, by when another may have been opened.
        current?.panel.dispose();
        await adopt(panel).page;
      },
    }),
    vscode.window.registerWebviewViewProvider(
      SIDEBAR,
      { resolveWebviewView: async (view) => void (await fill(view)) },
      { webviewOptions: KEEP },
    ),
  );
}
