import * as vscode from 'vscode';
import { priceListCells, priceListHeadings } from '../core/cost/price-list';
import type { Status } from '../core/status';
import { describeStatus } from '../core/status-words';
import type { Absence, Followed } from '../sessions/follower';
import { escapeMarkdown } from './safe-text';

const { t } = vscode.l10n;

const MENU: [command: string, icon: string, label: () => string][] = [
  ['contextGauge.openDashboard', 'graph', () => t('Dashboard')],
  ['contextGauge.showAdvice', 'lightbulb', () => t('Advice')],
  ['contextGauge.pickSession', 'list-selection', () => t('Conversations')],
  ['contextGauge.openSettings', 'gear', () => t('Settings')],
  ['contextGauge.showLog', 'output', () => t('Log')],
];

/** The tooltip is the item's menu too. Only the menu's own commands can be run from it. */
function withMenu(paragraphs: string[]): vscode.MarkdownString {
  const menu = MENU.map(([command, icon, label]) => `[$(${icon}) ${label()}](command:${command})`).join(' &nbsp; ');
  const tooltip = new vscode.MarkdownString([...paragraphs, '---', menu].join('\n\n'), true);
  tooltip.isTrusted = { enabledCommands: MENU.map(([command]) => command) };
  return tooltip;
}

function priceTable({ priceList }: Status): string[] {
  if (!priceList.length) return [];
  const row = (cells: string[]) => `| ${cells.map(escapeMarkdown).join(' | &nbsp; ')} |`;
  const rows = priceList.map((price) => row(priceListCells(price, t)));
  return ['---', [row(priceListHeadings(t)), '|:--|--:|--:|--:|', ...rows].join('\n')];
}

/** `notes` are plain text from other features, such as standing advice. */
export function gaugeTooltip(followed: Followed, status: Status, now: number, notes: string[]): vscode.MarkdownString {
  const { snapshot, complete, reason } = followed;
  const title = `**${escapeMarkdown(snapshot.title || t('New conversation'))}**`;
  const heading = [
    title,
    status.modelName && escapeMarkdown(status.modelName),
    reason === 'pinned' && `$(pin) ${t('pinned')}`,
  ];
  const { context, room, cache, cost } = describeStatus(status, now, t);
  const facts = !status.model ? [] : complete ? [context, room, cache, cost] : [context, cache];
  const remarks = [
    ...(status.model ? [] : [t('The gauge starts with the first reply.')]),
    ...(complete ? [] : [t('Reading the rest of the transcript…')]),
    ...(snapshot.badLines ? [t('Unreadable lines skipped: {0}', snapshot.badLines)] : []),
    ...notes,
  ];
  return withMenu([
    heading.filter(Boolean).join(' · '),
    facts.map(([label, value]) => `**${label}** &nbsp;${escapeMarkdown(value)}`).join('  \n'),
    ...remarks.map(escapeMarkdown),
    ...(complete ? priceTable(status) : []),
  ]);
}

export function describeAbsence(absence: Absence | undefined, configFolder: string): string {
  switch (absence?.why) {
    case 'noFolder':
      return t('No folder is open. Open the folder that you run Claude Code in.');
    case 'noConfigFolder':
      return t(
        "Claude Code's folder, {0}, does not exist yet. If it is elsewhere, set contextGauge.configFolder.",
        configFolder,
      );
    case 'noSession':
      return t(
        'No Claude Code conversation for this workspace in {0} yet. The gauge appears when one starts.',
        configFolder,
      );
    case 'unreadable':
      return t('{0} cannot be read ({1}).', absence.path, absence.code);
    default:
      return t('Looking for a Claude Code conversation…');
  }
}

export const absenceTooltip = (absence: Absence | undefined, configFolder: string): vscode.MarkdownString =>
  withMenu(['**Context Gauge**', escapeMarkdown(describeAbsence(absence, configFolder))]);
