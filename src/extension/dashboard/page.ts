import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import type { HostMessage } from '../../core/dashboard/host-messages';
import { pageHtml } from '../../core/dashboard/html';
import { type PageMessage, readPageMessage } from '../../core/dashboard/page-messages';
import type { Destination } from '../../core/dashboard/views';
import { takeOffer } from '../advice/offers';
import type { App } from '../app';
import { copy, notePercent, openFile, saveExport, warn } from './actions';
import type { PageState } from './now';
import type { RecordDocuments } from './records';
import { PageUpdater } from './updater';

const { t } = vscode.l10n;

/** The host's side of one dashboard, in an editor tab or in the sidebar. It ends with its frame. */
export class Page {
  private readonly state: PageState = {};
  private readonly webview: vscode.Webview;
  private readonly isInEditor: boolean;
  private updater: PageUpdater | undefined;
  private isReady = false;
  private firstView: Destination | undefined;

  constructor(
    private readonly app: App,
    private readonly frame: vscode.WebviewPanel | vscode.WebviewView,
    private readonly records: RecordDocuments,
  ) {
    const { webview } = frame;
    const read = (name: string) => readFileSync(app.context.asAbsolutePath(`dist/${name}`), 'utf8');
    this.webview = webview;
    this.isInEditor = 'viewColumn' in frame;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    webview.html = pageHtml({
      place: this.isInEditor ? 'editor' : 'sidebar',
      language: vscode.env.language,
      bundle: vscode.l10n.bundle,
      script: read('webview.js'),
      style: read('webview.css'),
      nonce: randomUUID(),
    });
    const onVisibility = () => this.updateWhileVisible();
    const subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message) => this.receive(message)),
      'viewColumn' in frame ? frame.onDidChangeViewState(onVisibility) : frame.onDidChangeVisibility(onVisibility),
      frame.onDidDispose(() => {
        this.stop();
        subscriptions.dispose();
      }),
    );
    // The editor holds messages until the page has loaded, and meanwhile the worker reads.
    this.updateWhileVisible();
  }

  /** Leaves a past conversation, if one is on show. */
  showFollowed(view?: Destination): void {
    this.state.pastPath = undefined;
    this.updater?.sync();
    if (!this.isReady) this.firstView = view;
    else if (view) this.post({ type: 'navigate', view });
  }

  private post(message: HostMessage): void {
    void this.webview.postMessage(message);
  }

  private updateWhileVisible(): void {
    if (!this.frame.visible) this.stop();
    else this.updater ??= new PageUpdater(this.app, this.state, (message) => this.post(message));
  }

  private stop(): void {
    this.updater?.dispose();
    this.updater = undefined;
  }

  private async receive(unchecked: unknown): Promise<void> {
    const message = readPageMessage(unchecked);
    if (!message) return this.app.log.warn('The dashboard sent a message that is not valid.');
    const { updater } = this;
    try {
      if (message.type === 'ready') this.start();
      else if (message.type === 'show') this.changeState({ request: message.request });
      else if (updater) await this.act(message, updater);
    } catch (error) {
      // Hiding the page ends its worker, and the calls that were waiting for it.
      if (updater === this.updater) warn(error instanceof Error ? error.message : String(error));
    }
  }

  /** The page can load again, as when its tab moves to another window, and then it has nothing. */
  private start(): void {
    if (this.isReady) this.stop();
    this.isReady = true;
    if (this.firstView) this.post({ type: 'navigate', view: this.firstView });
    this.firstView = undefined;
    this.updateWhileVisible();
  }

  private changeState(change: PageState): void {
    Object.assign(this.state, change);
    this.updater?.sync();
  }

  private async act(message: PageMessage, updater: PageUpdater): Promise<void> {
    const { worker } = updater;
    // Beside the dashboard, which stays in view for the next click.
    const beside = { preview: true, viewColumn: this.isInEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active };
    switch (message.type) {
      case 'openLine': {
        const record = await worker.recordAt(message.line, message.agentId);
        if (!record) return warn(t('The transcript no longer has line {0}.', message.line));
        return this.records.show(record.path, message.line, record.text, beside);
      }
      case 'openFile': {
        const path = await worker.fileAt(message.path);
        return path ? openFile(path, beside) : this.app.log.warn('The dashboard named a file that it was not shown.');
      }
      case 'openConversation':
        if (!(await worker.hasConversation(message.path))) return;
        this.changeState({ pastPath: message.path === this.app.gauge.followed?.path ? undefined : message.path });
        return this.post({ type: 'navigate', view: 'now' });
      case 'followLive':
        return this.showFollowed();
      case 'pricePaste':
        return updater.pricePaste(message.paste);
      case 'takeOffer':
        return takeOffer(this.app, message);
      case 'cancelScan':
        return worker.cancelScan();
      case 'export': {
        const text = await worker.exportHistory(message, message.format);
        return text === undefined ? undefined : saveExport(`claude-usage-by-${message.by}.${message.format}`, text);
      }
      case 'notePercent':
        await notePercent(this.app.context.globalState, message);
        return this.changeState({ request: { view: 'explain', block: message.block } });
      case 'copy':
        return copy(message.text);
    }
  }
}
