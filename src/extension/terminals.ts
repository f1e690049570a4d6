import * as vscode from 'vscode';
import type { RunningClient } from '../sessions/running';

/** Which process each of the window's terminals runs, and which terminal has the focus. */
export class Terminals implements vscode.Disposable {
  private readonly pids = new WeakMap<vscode.Terminal, number>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeFocus = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.window.onDidOpenTerminal((terminal) => this.identify(terminal)),
    vscode.window.onDidChangeActiveTerminal(() => this.changed.fire()),
    vscode.window.onDidCloseTerminal(() => this.changed.fire()),
    vscode.window.tabGroups.onDidChangeTabs(() => this.changed.fire()),
  );

  constructor() {
    for (const terminal of vscode.window.terminals) void this.identify(terminal);
  }

  /** VS Code keeps a terminal "active" after the focus has left it, so Claude Code's own tab is checked for. */
  focusedPid(): number | undefined {
    const { activeTerminal, tabGroups } = vscode.window;
    const tab = tabGroups.activeTabGroup.activeTab?.input;
    const inPanel = tab instanceof vscode.TabInputWebview && /claudeVSCode/i.test(tab.viewType);
    return activeTerminal && !inPanel ? this.pids.get(activeTerminal) : undefined;
  }

  /** The terminal of this window that a client was started from. */
  of(client: RunningClient | undefined): vscode.Terminal | undefined {
    return vscode.window.terminals.find((terminal) => client?.lineage.includes(this.pids.get(terminal) ?? 0));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async identify(terminal: vscode.Terminal): Promise<void> {
    const pid = await terminal.processId;
    if (pid) this.pids.set(terminal, pid);
    this.changed.fire();
  }
}
