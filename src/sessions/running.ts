import { join } from 'node:path';
import QuickLRU from 'quick-lru';
import { asText, asTime } from '../core/transcript/json';
import { namesIn } from './files';
import { readJsonFile } from './json-file';
import { isRunning, lineageOf } from './processes';

/** A Claude Code process, as it describes itself in `sessions/<pid>.json`. */
export interface RunningClient {
  pid: number;
  /** Its own id and its ancestors'. */
  lineage: number[];
  sessionId: string;
  cwd: string;
  entrypoint?: string;
  version?: string;
  status?: string;
  promptedAt?: number;
}

const lineages = new QuickLRU<string, number[]>({ maxSize: 100 });

/** The key file beside each one is the client's own, and is never opened. */
export const isClientFile = (name: string): boolean => /^\d+\.json$/.test(name);

/** Nobody is at the keyboard of a script's `claude -p`. */
export const isScript = (client: RunningClient | undefined): boolean => client?.entrypoint?.startsWith('sdk') ?? false;

export function readRunningClient(configFolder: string, pid: number): RunningClient | undefined {
  const json = readJsonFile(join(configFolder, 'sessions', `${pid}.json`));
  const sessionId = asText(json.sessionId);
  const cwd = asText(json.cwd);
  if (!sessionId || !/^[\w-]+$/.test(sessionId) || !cwd || !pid || !isRunning(pid, asText(json.procStart)))
    return undefined;
  const identity = `${pid} ${json.startedAt}`;
  const lineage = lineages.get(identity) ?? lineageOf(pid);
  lineages.set(identity, lineage);
  const promptedAt = typeof json.promptedAt === 'number' ? json.promptedAt : asTime(json.promptedAt);
  return {
    pid,
    lineage,
    sessionId,
    cwd,
    entrypoint: asText(json.entrypoint),
    version: asText(json.version),
    status: asText(json.status),
    promptedAt,
  };
}

/** Files left by a client that crashed are passed over. */
export function runningClients(configFolder: string): RunningClient[] {
  return namesIn(join(configFolder, 'sessions'))
    .filter(isClientFile)
    .flatMap((name) => readRunningClient(configFolder, Number.parseInt(name, 10)) ?? []);
}
