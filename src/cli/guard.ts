import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatUsd } from '../core/format';
import { GUARD_FILES } from '../core/guard/files';
import { currentLimits, describeLimit } from '../core/guard/plan';
import { settingsSchema } from '../core/guard/settings';
import { describeTooOld, MIN_CLIENT } from '../core/guard/versions';
import { findOldClient } from '../sessions/guard/client-version';
import { readGuardFile } from '../sessions/guard/folder';
import { describeForeign, inspectGuard, outdatedFiles } from '../sessions/guard/inspect';
import { installGuard, uninstallGuard } from '../sessions/guard/install';
import { readLiveFacts, readPlanHistory } from '../sessions/guard/live';
import { runningClients } from '../sessions/running';
import { configFolder, print, printJson, t } from './command';

const PACKAGED = join(__dirname, 'guard');

function stateOf(config: string) {
  const installation = inspectGuard(config);
  const installed = installation.presence === 'installed';
  const settings = installed ? readGuardFile(config, GUARD_FILES.settings, settingsSchema) : undefined;
  const now = Date.now();
  return {
    installed,
    ...installation,
    needsRepair: installed && (!settings || outdatedFiles(PACKAGED, installation).length > 0),
    thresholdUsd: settings?.thresholdUsd ?? null,
    minimumClient: MIN_CLIENT,
    activeSessions: runningClients(config)
      .map(({ sessionId }) => sessionId)
      .filter((sessionId) => readLiveFacts(config, sessionId, now)?.asks),
    planLimits: currentLimits(readPlanHistory(config), now),
  };
}

/** Each does its work and returns lines for people. */
const ACTIONS: Record<string, (config: string) => Promise<string[]>> = {
  async install(config) {
    const old = await findOldClient(config);
    if (old?.certain) throw new Error(describeTooOld(old.version, t));
    const installation = installGuard(config, PACKAGED);
    if (installation.presence !== 'installed') throw new Error(describeForeign(installation, t));
    return [
      `The guard is installed in ${installation.folder}`,
      old ? describeTooOld(old.version, t) : 'It starts with your next Claude Code conversation.',
    ];
  },

  async uninstall(config) {
    const installation = await uninstallGuard(config);
    if (installation.presence === 'foreign') throw new Error(describeForeign(installation, t));
    return [installation.presence === 'absent' ? 'The guard is not installed.' : `Removed ${installation.folder}`];
  },

  async status(config) {
    const state = stateOf(config);
    if (state.presence === 'foreign') return ['The guard is not installed.', describeForeign(state, t)];
    if (!state.installed) return ['The guard is not installed. To add it, run: context-gauge guard install'];
    const old = await findOldClient(config);
    return [
      `The guard ${state.version ?? '(version unknown)'} is installed in ${state.folder}`,
      state.needsRepair ? 'It is out of date or damaged. To repair it, run: context-gauge guard install' : '',
      old ? describeTooOld(old.version, t) : '',
      state.thresholdUsd === null ? '' : `It asks when ${formatUsd(state.thresholdUsd)} or more is at stake.`,
      `Conversations guarded now: ${state.activeSessions.length}`,
      ...state.planLimits.map((limit) => describeLimit(limit, Date.now(), t)),
    ];
  },
};

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: { json: { type: 'boolean' } }, allowPositionals: true });
  const action = Object.entries(ACTIONS).find(([name]) => name === positionals.join(' '))?.[1];
  if (!action) throw new Error('guard takes install, uninstall or status');
  const lines = await action(configFolder());
  if (values.json) printJson(stateOf(configFolder()));
  else print(lines.filter(Boolean).join('\n'));
}
