import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { formatUsd } from '../core/format';
import { GUARD_FILES } from '../core/guard/files';
import { describeLimit } from '../core/guard/plan';
import { settingsSchema } from '../core/guard/settings';
import { describeTooOld } from '../core/guard/too-old';
import { MIN_CLIENT } from '../core/version';
import { readClientSettings } from '../sessions/client-settings';
import { findOldClient } from '../sessions/guard/client-version';
import {
  describeForeign,
  describeHooksOff,
  describeKept,
  describeNewerDamaged,
  describeRemoval,
  describeStart,
} from '../sessions/guard/describe';
import { readGuardFile } from '../sessions/guard/folder';
import { isDamaged, isNewer, outdatedFiles, startedBeforeGuard } from '../sessions/guard/health';
import { type Installation, inspectGuard } from '../sessions/guard/inspect';
import { installGuard, uninstallGuard } from '../sessions/guard/install';
import { findKept } from '../sessions/guard/kept';
import { readLiveFacts, readPlanLimits } from '../sessions/guard/live';
import { addUser, COMMAND_LINE } from '../sessions/guard/users';
import { isScript, type RunningClient, runningClients } from '../sessions/running';
import { configFolder, print, t } from './command';
import { type GuardJson, jsonAs } from './json';

const PACKAGED = join(__dirname, 'guard');

const hooksAreOff = (config: string) => readClientSettings(config, { cwd: process.cwd() }).hooksOff === true;

const placeOf = ({ folder, linkedTo }: Installation) => (linkedTo ? `${folder}, a link to ${linkedTo}` : folder);

function stateOf(config: string) {
  const installation = inspectGuard(config);
  const installed = installation.presence === 'installed';
  const settings = installed ? readGuardFile(config, GUARD_FILES.settings, settingsSchema) : undefined;
  const damaged = installed && isDamaged(PACKAGED, installation);
  const now = Date.now();
  const clients = runningClients(config);
  const active = clients.filter(({ sessionId }) => readLiveFacts(config, sessionId, now)?.asks);
  const awaitsRestart = (client: RunningClient) =>
    !active.includes(client) &&
    !isScript(client) &&
    !readClientSettings(config, { cwd: client.cwd }).hooksOff &&
    startedBeforeGuard(config, client);
  return {
    installed,
    ...installation,
    damaged,
    needsRepair: damaged || (installed && outdatedFiles(PACKAGED, installation).size > 0),
    hooksOff: hooksAreOff(config),
    thresholdUsd: settings?.thresholdUsd ?? null,
    minimumClient: MIN_CLIENT,
    activeSessions: active.map(({ sessionId }) => sessionId),
    sessionsToRestart: installed && !damaged ? clients.filter(awaitsRestart).map(({ sessionId }) => sessionId) : [],
    planLimits: readPlanLimits(config, now),
    keptIn: findKept(config) ?? null,
  };
}

function describeRepair(state: ReturnType<typeof stateOf>): string {
  if (!state.needsRepair) return '';
  if (state.damaged && isNewer(PACKAGED, state)) return describeNewerDamaged(t);
  return `It is ${state.damaged ? 'damaged' : 'out of date'}. To repair it, run: context-gauge guard install`;
}

/** Each does its work and returns lines for people. */
const ACTIONS: Record<string, (config: string) => Promise<string[]>> = {
  async install(config) {
    const old = await findOldClient(config);
    if (old?.certain) throw new Error(describeTooOld(old.version, t));
    const installation = installGuard(config, PACKAGED);
    if (installation.presence !== 'installed') throw new Error(describeForeign(installation, t));
    addUser(config, COMMAND_LINE);
    if (isDamaged(PACKAGED, installation)) throw new Error(describeNewerDamaged(t));
    return [
      `The guard is installed in ${placeOf(installation)}`,
      describeStart({ hooksOff: hooksAreOff(config), oldVersion: old?.version }, t),
    ];
  },

  async uninstall(config) {
    const removal = await uninstallGuard(config);
    if (removal.presence === 'foreign') throw new Error(describeForeign(removal, t));
    return describeRemoval(removal, t);
  },

  async status(config) {
    const state = stateOf(config);
    if (state.presence === 'foreign') return ['The guard is not installed.', describeForeign(state, t)];
    if (!state.installed)
      return [
        'The guard is not installed. To add it, run: context-gauge guard install',
        ...describeKept(state.keptIn, t),
      ];
    const old = await findOldClient(config);
    const { thresholdUsd, sessionsToRestart } = state;
    const works = !state.damaged && !state.hooksOff && !old?.certain;
    return [
      `The guard ${state.version ?? '(version unknown)'} is installed in ${placeOf(state)}`,
      describeRepair(state),
      old ? describeTooOld(old.version, t) : '',
      state.hooksOff ? describeHooksOff(t) : '',
      works && thresholdUsd !== null ? `It asks when ${formatUsd(thresholdUsd)} or more is at stake.` : '',
      `Conversations guarded now: ${state.activeSessions.length}`,
      sessionsToRestart.length
        ? `Not guarded until you restart Claude Code (/clear is not enough): ${sessionsToRestart.length}`
        : '',
      ...state.planLimits.map((limit) => describeLimit(limit, Date.now(), t)),
    ];
  },
};

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: { json: { type: 'boolean' } }, allowPositionals: true });
  const action = Object.entries(ACTIONS).find(([name]) => name === positionals.join(' '))?.[1];
  if (!action) throw new Error('guard takes install, uninstall or status');
  const lines = await action(configFolder());
  if (values.json) print(jsonAs<GuardJson>()(stateOf(configFolder())));
  else print(lines.filter(Boolean).join('\n'));
}
