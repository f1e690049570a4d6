import { basename } from 'node:path';
import * as vscode from 'vscode';

const SCHEME = 'context-gauge-record';

/** Shows lines of transcripts as read-only documents, so that a transcript is never open for editing. */
export class RecordDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) =>
        this.texts.get(uri.toString()) ?? vscode.l10n.t('Open this line again from the dashboard.'),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show(path: string, line: number, text: string, options: vscode.TextDocumentShowOptions): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${basename(path)}/line ${line}.json` });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, options);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
