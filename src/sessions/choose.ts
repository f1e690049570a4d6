import type { Catalog } from './catalog';
import { modifiedAt } from './disk';
import { isScript, type RunningClient } from './running';

export interface Focus {
  pinned?: string;
  /** The shell of the terminal that has the focus. */
  terminalPid?: number;
}

export interface ChosenConversation {
  path: string;
  reason: 'pinned' | 'terminal' | 'running' | 'newest';
  running: RunningClient | undefined;
}

/** The conversation that the user is working in: the focused terminal's, else the running one last prompted, else the newest. */
export function chooseSession(
  catalog: Catalog,
  clients: RunningClient[],
  { pinned, terminalPid }: Focus,
): ChosenConversation | undefined {
  const inTerminal = (client: RunningClient) => terminalPid !== undefined && client.lineage.includes(terminalPid);
  const candidates = clients
    .filter((client) => pinned || inTerminal(client) || catalog.workspace.contains(client.cwd))
    .map((running) => {
      const path = catalog.pathOf(running);
      return { path, running, usedAt: running.promptedAt ?? modifiedAt(path) ?? 0 };
    })
    .sort((a, b) => Number(isScript(a.running)) - Number(isScript(b.running)) || b.usedAt - a.usedAt);
  const choose = (path: string, reason: ChosenConversation['reason']): ChosenConversation => ({
    path,
    reason,
    running: candidates.find((candidate) => candidate.path === path)?.running,
  });

  if (pinned && modifiedAt(pinned) !== undefined) return choose(pinned, 'pinned');
  const focused = candidates.find(({ running }) => inTerminal(running));
  if (focused) return { path: focused.path, reason: 'terminal', running: focused.running };
  const prompted = candidates.find(({ running, usedAt }) => usedAt && catalog.workspace.contains(running.cwd));
  if (prompted) return choose(prompted.path, 'running');
  const newest = catalog.newestFirst().next().value;
  return newest === undefined ? undefined : choose(newest, 'newest');
}
