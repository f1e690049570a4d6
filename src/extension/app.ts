import * as vscode from 'vscode';
import type { Advisor } from './advice/advisor';
import { Gauge } from './gauge';
import { pickSession } from './session-picker';
import { Settings } from './settings';
import { StatusItem } from './status-item';

/** What every feature is built on. */
export interface App {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  settings: Settings;
  gauge: Gauge;
  statusItem: StatusItem;
  advisor: Advisor;
}

export type GaugeApp = Omit<App, 'advisor'>;

export function startGauge(context: vscode.ExtensionContext): GaugeApp {
  const log = vscode.window.createOutputChannel('Context Gauge', { log: true });
  const settings = new Settings(log);
  const gauge = new Gauge(context, settings, log);
  const statusItem = new StatusItem(gauge);
  const { registerCommand, executeCommand } = vscode.commands;
  context.subscriptions.push(
    statusItem,
    gauge,
    settings,
    log,
    registerCommand('contextGauge.pickSession', () => pickSession(gauge)),
    registerCommand('contextGauge.showLog', () => log.show()),
    registerCommand('contextGauge.openSettings', () =>
      executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`),
    ),
  );
  return { context, log, settings, gauge, statusItem };
}
