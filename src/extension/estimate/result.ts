import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { Addition, Row } from '../../core/files/report';
import {
  describeCut,
  describeInexact,
  describeOverflow,
  describeProblem,
  formatEstimate,
} from '../../core/files/words';
import { formatCount, formatUsd } from '../../core/format';
import type { Listing } from '../../sessions/estimate/worker';
import { labelText, notificationText } from '../safe-text';

const { t } = vscode.l10n;
const { Separator } = vscode.QuickPickItemKind;

type Item = vscode.QuickPickItem & { run?: () => unknown };

const nameOf = (path: string): string => (isAbsolute(path) ? vscode.workspace.asRelativePath(path) : path);

const describeSize = (addition: Addition): string =>
  addition.upper > addition.tokens
    ? t('{0} tokens (up to {1})', formatEstimate(addition), formatCount(addition.upper))
    : t('{0} tokens', formatEstimate(addition));

const describePrice = ({ addUsd, perRequestUsd }: Addition): string | undefined =>
  addUsd === null || perRequestUsd === null
    ? undefined
    : t('{0} to add, then {1} more on each request', formatUsd(addUsd), formatUsd(perRequestUsd));

const describeTotalPrice = ({ total, hasSession }: Listing): string =>
  describePrice(total) ?? (hasSession ? t("The model's price is unknown") : t('No active conversation, so no price'));

const describeCuts = ({ limits }: Row): string[] => limits.map((cut) => describeCut(cut, t));

async function showOne(result: Listing, row: Row, countExactly: () => unknown): Promise<void> {
  const { modelName, overflow, failure } = result;
  const sentences = [
    t('{0}: {1} on {2}.', nameOf(row.path), describeSize(row), modelName),
    `${describeTotalPrice(result)}.`,
    ...describeCuts(row),
    overflow && describeOverflow(overflow, t),
    failure && describeInexact(failure, result, t),
  ];
  const show = failure || overflow ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  // A notification without a button is folded to one line.
  const exactly = t('Count Exactly');
  const choice = await show(notificationText(sentences.filter(Boolean).join(' ')), row.exact ? t('Close') : exactly);
  if (choice === exactly) await countExactly();
}

function itemsOf(result: Listing, countExactly: () => unknown): Item[] {
  const { rows, total, skipped, skippedCount, overflow, failure, modelName } = result;
  const warnings = [overflow && describeOverflow(overflow, t), failure && describeInexact(failure, result, t)];
  const fileItem = (path: string, description: string, detail?: string): Item => ({
    label: labelText(nameOf(path)),
    description,
    detail,
    run: () => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)),
  });
  const heading = rows.length < total.inputs ? t('the {0} largest', rows.length) : t('largest first');
  return [
    { label: labelText(t('Total: {0} on {1}', describeSize(total), modelName)), detail: describeTotalPrice(result) },
    ...warnings.flatMap((warning) => (warning ? [{ label: `$(warning) ${labelText(warning)}` }] : [])),
    ...(total.exact ? [] : [{ label: `$(cloud-upload) ${t('Count Exactly')}`, run: countExactly }]),
    { label: heading, kind: Separator },
    ...rows.map((row) => {
      const figures = [t('{0} tokens', formatEstimate(row)), row.addUsd !== null && formatUsd(row.addUsd)];
      return fileItem(row.path, figures.filter(Boolean).join(' · '), describeCuts(row).join(' '));
    }),
    { label: t('{0} skipped', formatCount(skippedCount)), kind: Separator },
    ...skipped.map(({ path, problem }) => ({ ...fileItem(path, describeProblem(problem, t)), run: undefined })),
  ];
}

/** One input's result is a notification. Several make a list, where a pick opens the file. */
export async function showResult(result: Listing, countExactly: () => unknown): Promise<void> {
  const { rows, skipped, total } = result;
  const [[row], [refused]] = [rows, skipped];
  if (rows.length + skipped.length > 1) {
    const title = t('Files counted: {0}', formatCount(total.inputs));
    const options = { title, placeHolder: t('Pick a file to open it'), ignoreFocusOut: true };
    await (await vscode.window.showQuickPick(itemsOf(result, countExactly), options))?.run?.();
  } else if (row) await showOne(result, row, countExactly);
  else {
    const reason = refused && `${nameOf(refused.path)}: ${describeProblem(refused.problem, t)}.`;
    await vscode.window.showWarningMessage(
      notificationText(reason ?? t('The folder is empty, or git ignores all of it.')),
      t('Close'),
    );
  }
}
