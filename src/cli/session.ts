import type { Snapshot } from '../core/context/state';
import { Catalog } from '../sessions/catalog';
import { type ChosenConversation, chooseSession } from '../sessions/choose';
import { clientOf, runningClients } from '../sessions/running';
import { Workspace } from '../sessions/workspace';
import { configFolder } from './command';

/** The conversation last worked on in this folder, below it, or in one of its worktrees. */
export function activeSession(): ChosenConversation | undefined {
  const catalog = new Catalog(configFolder(), new Workspace([process.cwd()]));
  return chooseSession(catalog, runningClients(configFolder()), {});
}

/** The one FILE of a command's arguments, or else the active session. */
export function sessionOf([file, ...others]: string[]): Omit<ChosenConversation, 'reason'> {
  if (others.length) throw new Error(`expected one transcript, but got ${others.length + 1}`);
  const session = file === undefined ? activeSession() : { path: file, running: clientOf(configFolder(), file) };
  if (!session)
    throw new Error(`no Claude Code conversation for ${process.cwd()} in ${configFolder()}; name a transcript file`);
  return session;
}

export const notATranscript = (path: string): Error =>
  new Error(`${path} is not a Claude Code transcript: it must be UTF-8 text with one JSON record on each line`);

/** A file of bad lines with no trace of a conversation is something else, and a figure of zero for it would mislead. */
export function assertTranscript(path: string, { badLines, main, cost, sessionId, title }: Snapshot): void {
  if (!badLines || sessionId || title || main.lastEventAt || cost.requests) return;
  throw notATranscript(path);
}
