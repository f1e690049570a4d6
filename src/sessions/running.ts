import { join } from 'node:path';
import { RecentMap } from '../core/recent-map';
import { asText, asTime } from '../core/transcript/json';
import { namesIn, readJsonFile } from './disk';
import { sessionIdOf } from './files';
import { type ClientOptions, describeProcess, isRunning } from './processes';

/** A Claude Code process, as it describes itself in `sessions/<pid>.json`. */
export interface RunningClient {
  pid: number;
  /** Its own id and its ancestors'. */
  lineage: number[];
  options: ClientOptions;
  startedAt: number;
  sessionId: string;
  /** When it started or resumed this conversation. */
  openedAt: number;
  cwd: string;
  entrypoint?: string;
  version?: string;
  status?: string;
  statusAt?: number;
  promptedAt?: number;
}

const processes = new RecentMap<string, ReturnType<typeof describeProcess>>(100);

const timeIn = (value: unknown): number | undefined => (typeof value === 'number' ? value : asTime(value));

/** The key file beside each one is the client's own, and is never opened. */
export const isClientFile = (name: string): boolean => /^\d+\.json$/.test(name);

/** Nobody is at the keyboard of a script's `claude -p`. */
export const isScript = (client: RunningClient | undefined): boolean => client?.entrypoint?.startsWith('sdk') ?? false;

export const isPanel = (client: RunningClient | undefined): boolean => client?.entrypoint === 'claude-vscode';

function readRunningClient(configFolder: string, pid: number): RunningClient | undefined {
  const json = readJsonFile(join(configFolder, 'sessions', `${pid}.json`));
  const sessionId = asText(json.sessionId);
  const cwd = asText(json.cwd);
  if (!sessionId || !/^[\w-]+$/.test(sessionId) || !cwd || !pid || !isRunning(pid, asText(json.procStart)))
    return undefined;
  const startedAt = timeIn(json.startedAt) ?? 0;
  const identity = `${pid} ${startedAt}`;
  const described = processes.get(identity) ?? describeProcess(pid);
  processes.set(identity, described);
  return {
    pid,
    ...described,
    startedAt,
    openedAt: timeIn(json.sessionSince) ?? startedAt,
    sessionId,
    cwd,
    entrypoint: asText(json.entrypoint),
    version: asText(json.version),
    status: asText(json.status),
    statusAt: timeIn(json.statusUpdatedAt),
    promptedAt: timeIn(json.promptedAt),
  };
}

/** Files left by a client that crashed are passed over. */
export function runningClients(configFolder: string): RunningClient[] {
  return namesIn(join(configFolder, 'sessions'))
    .filter(isClientFile)
    .flatMap((name) => readRunningClient(configFolder, Number.parseInt(name, 10)) ?? []);
}

export const clientOf = (configFolder: string, transcript: string): RunningClient | undefined =>
  runningClients(configFolder).find(({ sessionId }) => sessionId === sessionIdOf(transcript));
