import * as vscode from 'vscode';
import type { Pricing } from '../core/cost/quote';
import { ModelTable } from '../core/pricing/models';
import type { Focus } from '../sessions/choose';
import { configFolderOf } from '../sessions/config-folder';
import type { Engine, EngineHost, EngineSetup } from '../sessions/engine';
import type { Absence, Followed, FollowerView } from '../sessions/follower';
import { LEAN_LIMITS, startWorker, type WorkerLink } from '../sessions/worker-link';
import type { Settings } from './settings';
import { Terminals } from './terminals';

const PINNED_KEY = 'pinnedTranscript';
const FIRST_RESTART_MS = 1000;
/** The wait doubles up to this, and a reader that has run for this long starts again from the first wait. */
const LONGEST_RESTART_MS = 60_000;

/** The followed conversation, as the engine worker reports it. Every surface reads it from here. */
export class Gauge implements vscode.Disposable {
  followed: Followed | undefined;
  /** Why nothing is followed. Both are absent until the engine's first report. */
  absence: Absence | undefined;
  models = new ModelTable();
  configFolder = '';
  readonly terminals = new Terminals();

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private link: WorkerLink<Engine>;
  private sent = { setup: '', focus: '' };
  private restart: NodeJS.Timeout | undefined;
  private restartMs = 0;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly settings: Settings,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.link = this.startEngine();
    this.sync();
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.terminals,
      this.terminals.onDidChangeFocus(() => this.sync()),
      settings.onDidChange(() => this.sync()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.sync()),
    );
  }

  get engine(): WorkerLink<Engine>['remote'] {
    return this.link.remote;
  }

  get pinned(): string | undefined {
    return this.context.workspaceState.get<string>(PINNED_KEY);
  }

  async pin(path: string | undefined): Promise<void> {
    await this.context.workspaceState.update(PINNED_KEY, path);
    this.sync();
  }

  /** For listeners that came after the last change. */
  announce(): void {
    this.changed.fire();
  }

  pricing(): Pricing {
    return { now: Date.now(), models: this.models };
  }

  dispose(): void {
    clearTimeout(this.restart);
    this.subscriptions.dispose();
    this.link.dispose();
  }

  private startEngine(): WorkerLink<Engine> {
    const host: EngineHost = { show: (view) => this.show(view), logError: (message) => this.log.error(message) };
    this.sent = { setup: '', focus: '' };
    const startedAt = Date.now();
    const onCrash = (error: Error) => {
      this.log.error('The reader stopped and will be started again.', error);
      this.show({ absence: { why: 'unreadable', path: this.followed?.path ?? this.configFolder, code: error.name } });
      const doubled = Date.now() - startedAt > LONGEST_RESTART_MS ? 0 : 2 * this.restartMs;
      this.restartMs = Math.min(doubled || FIRST_RESTART_MS, LONGEST_RESTART_MS);
      this.restart = setTimeout(() => {
        this.link = this.startEngine();
        this.sync();
      }, this.restartMs);
    };
    return startWorker<Engine>(this.context.asAbsolutePath('dist/engine.js'), host, onCrash, LEAN_LIMITS);
  }

  /** Tells the engine whatever has changed. A new setup makes it read everything again; a new focus does not. */
  private sync(): void {
    const { configFolder, models } = this.settings.values;
    const folders = (vscode.workspace.workspaceFolders ?? [])
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri }) => uri.fsPath);
    const setup: EngineSetup = { configFolder: configFolderOf(configFolder), folders, modelOverrides: models };
    const focus: Focus = { pinned: this.pinned, terminalPid: this.terminals.focusedPid() };
    const current = { setup: JSON.stringify(setup), focus: JSON.stringify(focus) };
    const report = (error: unknown) => this.log.error(String(error));
    if (current.setup !== this.sent.setup) {
      this.configFolder = setup.configFolder;
      this.models = new ModelTable(models);
      this.log.info(`Looking for conversations in ${setup.configFolder}`);
      this.engine.start(setup, focus).catch(report);
    } else if (current.focus !== this.sent.focus) this.engine.setFocus(focus).catch(report);
    this.sent = current;
  }

  private show({ followed, absence }: FollowerView): void {
    const before = followed?.path === this.followed?.path ? this.followed : undefined;
    if (followed && !before) this.log.info(`Following ${followed.path} (${followed.reason})`);
    if (absence && absence.why !== this.absence?.why) this.log.info(`No conversation: ${absence.why}`);
    const badLines = followed?.snapshot.badLines ?? 0;
    if (badLines > (before?.snapshot.badLines ?? 0)) this.log.warn(`Unreadable lines skipped: ${badLines}`);
    this.followed = followed;
    this.absence = absence;
    this.changed.fire();
  }
}
