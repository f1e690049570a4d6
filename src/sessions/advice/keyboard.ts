import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type RunningClient, readRunningClient } from '../running';

/** Why keys must not be sent to a client. */
export type Obstacle = 'gone' | 'busy' | 'asking' | 'covered' | 'unknown';

const bracketed = (text: string): string => `\x1b[200~${text}\x1b[201~`;
/** The client hands an editor a file in its own temporary folder. */
const CLIENT_FILE = /\/claude(?:-host)?-\d+\/\S+\.(?:md|txt)\b/;

/** `shell` is an idle client with a background command. */
export function statusObstacle(client: RunningClient | undefined, sessionId: string): Obstacle | undefined {
  if (client?.sessionId !== sessionId) return 'gone';
  if (client.status === 'idle' || client.status === 'shell') return undefined;
  return client.status === 'busy' ? 'busy' : client.status === 'waiting' ? 'asking' : 'unknown';
}

/** A client still says `idle` when it is suspended, has opened an editor, or sits inside tmux. */
async function terminalObstacle(pid: number, shellPid: number): Promise<Obstacle | undefined> {
  if (process.platform === 'win32') return undefined;
  const options = { timeout: 5000, maxBuffer: 2 ** 26 };
  const listing = await promisify(execFile)('ps', ['-Aww', '-o', 'pid=,stat=,tty=,args='], options).catch(() => {});
  if (!listing) return 'unknown';
  const processes = [...listing.stdout.matchAll(/^ *(\d+) +(\S+) +(\S+) +(.*)$/gm)].map(
    ([, id, state = '', tty, args = '']) => ({ pid: Number(id), state, tty, args }),
  );
  const shell = processes.find((candidate) => candidate.pid === shellPid);
  const inFront = processes.filter(({ tty, state }) => tty === shell?.tty && state.includes('+') && state[0] !== 'T');
  const isEditing = inFront.some((other) => other.pid !== pid && CLIENT_FILE.test(other.args));
  return inFront.some((candidate) => candidate.pid === pid) && !isEditing ? undefined : 'covered';
}

/**
 * The keys that put `command` into a client's prompt without sending it, as things stand at this moment. A bracketed
 * paste is text in every mode, where typed letters could be shortcuts. A draft is left in place: each key that would
 * clear it can lose text, as Ctrl+S does by overwriting the client's one stash.
 */
export async function keysFor(
  command: string,
  target: { configFolder: string; sessionId: string; pid: number; shellPid: number },
): Promise<{ keys: string } | { obstacle: Obstacle }> {
  const { configFolder, sessionId, pid, shellPid } = target;
  const covered = await terminalObstacle(pid, shellPid);
  const client = readRunningClient(configFolder, pid);
  const obstacle = statusObstacle(client, sessionId) ?? covered;
  if (obstacle) return { obstacle };
  // A program that gives no version may not know bracketed pastes.
  return { keys: client?.version ? bracketed(command) : command };
}
