import * as vscode from 'vscode';
import { currentLimits, describeLimit, describeLimitsBriefly, isNearlyUsed } from '../../core/guard/plan';
import { describeTooOld } from '../../core/guard/too-old';
import { isOlder, MIN_CLIENT } from '../../core/version';
import { describeHooksOff, describeNewerDamaged } from '../../sessions/guard/describe';
import { isDamaged, isNewer, startedBeforeGuard } from '../../sessions/guard/health';
import { inspectGuard } from '../../sessions/guard/inspect';
import { isScript } from '../../sessions/running';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { INSTALL_GUARD, isGuarded } from './api';
import { install, keepUpToDate, openHeldPrompt, packagedGuard, uninstall } from './installer';

const { t } = vscode.l10n;
/** After activation, which must not wait for the disk. */
const FIRST_UPDATE_MS = 500;
/** The time left to a reset is shown in minutes. */
const REDRAW_MS = 60_000;

/** A guard that does not run cannot say why, so the reason is worked out here. */
function describeState(app: App): string {
  const { followed, configFolder } = app.gauge;
  if (isGuarded(followed)) return t('The guard is on: Claude Code asks before a costly prompt or switch.');
  const installation = inspectGuard(configFolder);
  if (installation.presence !== 'installed') return '';
  const version = followed?.running && followed.snapshot.main.setup?.version;
  if (version && isOlder(version, MIN_CLIENT)) return describeTooOld(version, t);
  if (followed?.client.hooksOff) return describeHooksOff(t);
  if (isDamaged(packagedGuard(app), installation)) {
    return isNewer(packagedGuard(app), installation)
      ? describeNewerDamaged(t)
      : t('The guard is damaged. To repair it, run "Context Gauge: Install the Guard in Claude Code".');
  }
  if (!followed?.running || isScript(followed.running)) return '';
  if (followed.guard.facts?.thresholdUsd !== undefined)
    return t("The guard cannot ask here: Claude Code's permission mode allows no questions.");
  return startedBeforeGuard(configFolder, followed.running)
    ? t('The guard is not on here yet. It starts when you restart Claude Code, not at /clear.')
    : t('The guard is installed, but has not reported from this conversation.');
}

function showGuard({ gauge, statusItem }: App, state: string): void {
  const now = Date.now();
  const limits = currentLimits(gauge.followed?.guard.planLimits ?? [], now);
  const lines = [limits.map((limit) => describeLimit(limit, now, t)).join(' '), state].filter(Boolean);
  statusItem.setExtra('guard', { text: describeLimitsBriefly(limits, t), warning: limits.some(isNearlyUsed), lines });
}

export function registerGuard(app: App): vscode.Disposable {
  let state = '';
  /** It reads the guard's files, so it is not done for every change of the gauge. */
  const check = () => {
    try {
      state = describeState(app);
    } catch (error) {
      state = '';
      app.log.debug("The guard's folder could not be read.", error);
    }
    showGuard(app, state);
  };
  const update = () => {
    try {
      keepUpToDate(app);
    } catch (error) {
      app.log.error('The guard could not be updated.', error);
    }
    check();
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
      check();
    });
  let reported = false;
  let checkedFor = '';
  const first = setTimeout(update, FIRST_UPDATE_MS);
  const redraw = setInterval(check, REDRAW_MS);
  return vscode.Disposable.from(
    command(INSTALL_GUARD, install),
    command('contextGauge.uninstallGuard', uninstall),
    command('contextGauge.openHeldPrompt', openHeldPrompt),
    app.settings.onDidChange(update),
    app.gauge.onDidChange(() => {
      // A guard that starts to report may have come from the command line, with default settings.
      const { followed } = app.gauge;
      const reports = followed?.guard.facts !== undefined;
      if (reports && !reported) update();
      reported = reports;
      const about = JSON.stringify([followed?.running?.pid, followed?.client.hooksOff, reports, isGuarded(followed)]);
      if (about === checkedFor) showGuard(app, state);
      else check();
      checkedFor = about;
    }),
    new vscode.Disposable(() => {
      clearTimeout(first);
      clearInterval(redraw);
    }),
  );
}
