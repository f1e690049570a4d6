import * as vscode from 'vscode';
import type { Access } from '../../core/files/exact';
import type { Input } from '../../sessions/estimate/input';
import type { App } from '../app';
import { notificationText } from '../safe-text';
import { obtainAccess } from './api-key';
import { runJob } from './job';
import { showResult } from './result';

export { removeApiKey, setApiKey } from './api-key';

const { t } = vscode.l10n;

const tell = (message: string): void => void vscode.window.showInformationMessage(message);

async function estimate(app: App, inputs: Input[], access?: Access): Promise<void> {
  const result = await runJob(app, inputs, access);
  const fail = (error: unknown) => vscode.window.showErrorMessage(notificationText(String(error)));
  // Not awaited: the command is over once its result shows.
  if (result) showResult(result, () => estimateExactly(app, inputs)).catch(fail);
}

async function estimateExactly(app: App, inputs: Input[]): Promise<void> {
  const access = await obtainAccess(app);
  if (access) await estimate(app, inputs, access);
}

/** Every selected range, in order. Its name ends as the file's does, since that tells the type of text. */
function selection(): Input | undefined {
  const editor = vscode.window.activeTextEditor;
  const ranges = editor?.selections.filter(({ isEmpty }) => !isEmpty).sort((a, b) => a.start.compareTo(b.start));
  if (!editor || !ranges?.length) return undefined;
  const data = ranges.map((range) => editor.document.getText(range)).join('\n');
  return { path: t('Selection in {0}', editor.document.uri.path.split('/').at(-1) ?? ''), data };
}

/** The file in front, as it is on disk. A text that is unsaved, or has no file, is taken as it shows. */
function activeFile(): Input | undefined {
  const document = vscode.window.activeTextEditor?.document;
  const { uri = document?.uri } = (vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {}) as {
    uri?: vscode.Uri;
  };
  const isUnsaved =
    document && document.uri.toString() === uri?.toString() && (document.isDirty || uri.scheme !== 'file');
  if (isUnsaved) return { path: vscode.workspace.asRelativePath(document.fileName), data: document.getText() };
  return uri?.scheme === 'file' ? { path: uri.fsPath } : undefined;
}

/** What was chosen in the explorer, else `otherwise`, else what the user picks. */
async function chosen(uris: vscode.Uri[], otherwise: () => Input | undefined): Promise<Input[] | undefined> {
  const input = uris.length ? undefined : otherwise();
  if (input) return [input];
  const picked = uris.length
    ? uris
    : await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: t('Estimate') });
  if (picked?.some(({ scheme }) => scheme !== 'file'))
    return void tell(t('Only files on disk can be estimated. Open the file and select its text.'));
  return picked?.map(({ fsPath }) => ({ path: fsPath }));
}

export async function estimateSelection(app: App): Promise<void> {
  const input = selection();
  return input ? estimate(app, [input]) : tell(t('Select some text first.'));
}

export async function estimateClipboard(app: App): Promise<void> {
  const data = await vscode.env.clipboard.readText();
  return data
    ? estimate(app, [{ path: t('Clipboard'), data }])
    : tell(t('The clipboard holds no text. To estimate an image, save it and estimate the file.'));
}

export async function estimateFiles(app: App, uris: vscode.Uri[]): Promise<void> {
  const inputs = await chosen(uris, activeFile);
  if (inputs) await estimate(app, inputs);
}

export async function countExactly(app: App, uris: vscode.Uri[]): Promise<void> {
  const inputs = await chosen(uris, () => selection() ?? activeFile());
  if (inputs) await estimateExactly(app, inputs);
}
