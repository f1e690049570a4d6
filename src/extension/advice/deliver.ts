import * as vscode from 'vscode';
import { commandText, hasRisen, hasRun, type SlashCommand } from '../../core/advice/commands';
import type { CommandOffer } from '../../core/advice/types';
import { isInPicker } from '../../core/cost/aliases';
import { describeUsd } from '../../core/cost/price-list';
import type { Followed } from '../../sessions/follower';
import { isPanel } from '../../sessions/running';
import type { App } from '../app';
import { compactWithGuard, isGuarded } from '../guard/api';
import { showNotice } from './toast';

const { t } = vscode.l10n;

/** In a terminal, a typed model or effort is saved as the user's default. Only its picker's `s` leaves that alone. */
function instructionFor(command: SlashCommand, { gauge }: App, { running }: Followed): { copy: string; next: string } {
  if (isPanel(running) || (command.name !== 'model' && command.name !== 'effort'))
    return { copy: commandText(command), next: t('Then press Enter.') };
  if (command.name === 'model' && !isInPicker(command.argument))
    return {
      copy: commandText(command),
      next: t('Then press Enter. Claude Code also saves that model as your default.'),
    };
  const choice = command.name === 'model' ? gauge.models.get(command.argument).name : command.argument;
  return { copy: `/${command.name}`, next: t('Press Enter, choose {0}, and press s.', choice) };
}

/** Copies a command, and keeps a notice up until the conversation shows that it ran. False when it never did. */
async function guide(app: App, before: Followed, command: SlashCommand, offer: CommandOffer): Promise<boolean> {
  const { gauge, advisor } = app;
  const { copy, next } = instructionFor(command, app, before);
  await vscode.env.clipboard.writeText(copy);
  const terminal = gauge.terminals.of(before.running);
  terminal?.show(true);
  const { commands } = offer;
  const step = commands.length > 1 ? t('Step {0} of {1}:', commands.indexOf(command) + 1, commands.length) : '';
  const draft = terminal ? t('Ctrl+S sets a draft aside.') : '';
  const text = [step, t("{0} is copied: paste it into Claude Code's empty prompt.", copy), next, draft];

  const notice = showNotice();
  const check = () => {
    const now = advisor.about;
    const isSame = now?.path === before.path;
    if (!isSame && now?.running && now.running.pid === before.running?.pid)
      return notice.close(command.name === 'clear');
    if (isSame && hasRun(command, before.snapshot.main, now.snapshot.main)) return notice.close(true);
    if (isSame && now.snapshot.main.lastPromptAt !== before.snapshot.main.lastPromptAt) return notice.close(false);
    const usd = isSame && commands.length === 1 ? advisor.offer(offer.id)?.usd : undefined;
    const risen = usd !== undefined && hasRisen(offer.usd, usd) ? t('It now costs {0}.', describeUsd(usd, t)) : '';
    notice.say([risen, ...text].join(' '));
  };
  const subscription = advisor.onDidChange(check);
  check();
  // The click gives the focus back to Claude Code, where a stray Enter would send the draft.
  if (command === commands[0]) void vscode.commands.executeCommand('notifications.focusToasts');
  return notice.closed.finally(() => subscription.dispose());
}

/**
 * Has an offer's commands run, one after the other. Nothing is ever typed into Claude Code: what its prompt holds
 * cannot be seen, a command beside a draft is sent as a prompt, and each key that clears a draft can lose text.
 */
export async function deliver(app: App, { path }: Followed, offer: CommandOffer): Promise<void> {
  for (const command of offer.commands) {
    const followed = app.advisor.about;
    if (followed?.path !== path) return;
    const isDone =
      command.name === 'compact' && isGuarded(followed)
        ? (await compactWithGuard(app, followed.sessionId, offer.usd)).kind === 'compacted'
        : await guide(app, followed, command, offer);
    if (!isDone) return;
  }
}
