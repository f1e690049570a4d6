import * as vscode from 'vscode';
import { currentLimits, describeLimit, describeLimitsBriefly, isNearlyUsed } from '../../core/guard/plan';
import { describeTooOld, MIN_CLIENT } from '../../core/guard/versions';
import { isOlder } from '../../core/version';
import { inspectGuard } from '../../sessions/guard/inspect';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { INSTALL_GUARD, isGuarded } from './api';
import { install, keepUpToDate, openHeldPrompt, uninstall } from './installer';

const { t } = vscode.l10n;
/** After activation, which must not wait for the disk. */
const FIRST_UPDATE_MS = 500;
/** The time left to a reset is shown in minutes. */
const REDRAW_MS = 60_000;

/** A client that is too old cannot load the guard, so it cannot say so itself. */
function describeState({ followed, configFolder }: App['gauge']): string {
  if (isGuarded(followed)) return t('The guard is on: Claude Code asks before a costly prompt or switch.');
  const version = followed?.running && followed.snapshot.main.setup?.version;
  const isTooOld = version && isOlder(version, MIN_CLIENT) && inspectGuard(configFolder).presence === 'installed';
  return isTooOld ? describeTooOld(version, t) : '';
}

function showGuard({ gauge, statusItem }: App): void {
  const now = Date.now();
  const limits = currentLimits(gauge.followed?.guard.planLimits ?? [], now);
  const lines = [limits.map((limit) => describeLimit(limit, now, t)).join(' '), describeState(gauge)].filter(Boolean);
  const extra = { text: describeLimitsBriefly(limits, t), warning: limits.some(isNearlyUsed), lines };
  statusItem.setExtra('guard', lines.length ? extra : undefined);
}

export function registerGuard(app: App): vscode.Disposable {
  const update = () => {
    try {
      keepUpToDate(app);
    } catch (error) {
      app.log.error('The guard could not be updated.', error);
    }
  };
  const command = (id: string, run: (app: App) => unknown) =>
    vscode.commands.registerCommand(id, async () => {
      try {
        await run(app);
      } catch (error) {
        const reason = error instanceof Error ? error.message : String(error);
        void vscode.window.showErrorMessage(
          notificationText(t("The guard's folder could not be changed. {0}", reason)),
        );
      }
    });
  let reported = false;
  const first = setTimeout(update, FIRST_UPDATE_MS);
  const redraw = setInterval(() => showGuard(app), REDRAW_MS);
  return vscode.Disposable.from(
    command(INSTALL_GUARD, install),
    command('contextGauge.uninstallGuard', uninstall),
    command('contextGauge.openHeldPrompt', openHeldPrompt),
    app.settings.onDidChange(update),
    app.gauge.onDidChange(() => {
      // A guard that starts to report may have come from the command line, with default settings.
      const reports = app.gauge.followed?.guard.facts !== undefined;
      if (reports && !reported) update();
      reported = reports;
      showGuard(app);
    }),
    new vscode.Disposable(() => {
      clearTimeout(first);
      clearInterval(redraw);
    }),
  );
}
