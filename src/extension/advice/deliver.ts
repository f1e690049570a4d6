import * as vscode from 'vscode';
import { keysFor, type Obstacle, statusObstacle } from '../../sessions/advice/keyboard';
import type { Followed } from '../../sessions/follower';
import { readRunningClient } from '../../sessions/running';
import type { Gauge } from '../gauge';
import { showToast } from './toast';

const { t } = vscode.l10n;
const OFFICIAL_EXTENSION = 'anthropic.claude-code';
const HINT_MS = 10_000;

type Reason = Obstacle | 'elsewhere' | 'pending' | 'drafted';

/** For each terminal, the conversation's last event when a command was put into it. */
const typedAfter = new WeakMap<vscode.Terminal, string>();

function describeReason(reason: Reason): string {
  const reasons: Record<Reason, string> = {
    gone: t('No running Claude Code was found for this conversation.'),
    elsewhere: t('This conversation is not in a terminal or panel of this window.'),
    busy: t('Claude Code is busy.'),
    asking: t('Claude Code is waiting for an answer.'),
    covered: t('Claude Code is not in front in its terminal.'),
    pending: t("An earlier command may still be in Claude Code's prompt."),
    drafted: t("Claude Code's prompt holds your draft, which Ctrl+S sets aside."),
    unknown: t('It is not known whether Claude Code can take a command now.'),
  };
  return reasons[reason];
}

async function intoTerminal(gauge: Gauge, followed: Followed, command: string): Promise<Reason | undefined> {
  const { running, sessionId, snapshot } = followed;
  const terminal = gauge.terminalOf(running);
  const shellPid = await terminal?.processId;
  if (!running || !terminal || !shellPid) return running ? 'elsewhere' : 'gone';
  const result = await keysFor(command, { configFolder: gauge.configFolder, sessionId, pid: running.pid, shellPid });
  if ('obstacle' in result) return result.obstacle;
  terminal.show();
  const moment = `${running.pid} ${sessionId} ${snapshot.main.lastEventAt}`;
  if (typedAfter.get(terminal) === moment) return 'pending';
  typedAfter.set(terminal, moment);
  terminal.sendText(result.keys, false);
  vscode.window.setStatusBarMessage(t('Press Enter to run {0}, once it stands alone in the prompt.', command), HINT_MS);
  return undefined;
}

async function intoPanel(gauge: Gauge, { running, sessionId }: Followed, command: string): Promise<Reason | undefined> {
  // The official extension starts its clients from the extension host, so this tells the window.
  if (!running?.lineage.includes(process.pid) || !vscode.extensions.getExtension(OFFICIAL_EXTENSION))
    return 'elsewhere';
  const obstacle = statusObstacle(readRunningClient(gauge.configFolder, running.pid), sessionId);
  if (obstacle) return obstacle;
  const query = new URLSearchParams({ session: sessionId, prompt: command }).toString();
  const uri = vscode.Uri.from({ scheme: vscode.env.uriScheme, authority: OFFICIAL_EXTENSION, path: '/open', query });
  // The panel does not say whether it took the text.
  await vscode.env.clipboard.writeText(command);
  await vscode.commands.executeCommand('vscode.open', uri);
  void showToast(
    'info',
    t("{0} was passed to Claude Code's panel, and copied in case its prompt does not show it.", command),
  );
  return undefined;
}

/** Puts a command into the conversation's own prompt and leaves Enter to the user, or else copies it and says why. */
export async function deliver(gauge: Gauge, followed: Followed, command: string, hasDraft: boolean): Promise<void> {
  const into = followed.running?.entrypoint === 'claude-vscode' ? intoPanel : intoTerminal;
  const reason = hasDraft ? 'drafted' : await into(gauge, followed, command);
  if (!reason) return;
  await vscode.env.clipboard.writeText(command);
  void showToast('info', `${describeReason(reason)} ${t('{0} was copied: paste it at an empty prompt.', command)}`);
}
