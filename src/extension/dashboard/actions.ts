import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { PageMessage } from '../../core/dashboard/page-messages';
import { BLOCK_LENGTH } from '../../core/history/periods';
import type { TypedReading } from '../../core/plan/plan-use';
import { notificationText } from '../safe-text';

const { t } = vscode.l10n;
const READINGS_KEY = 'typedPlanReadings';
const MAX_READINGS = 500;

export const warn = (text: string): void => void vscode.window.showWarningMessage(notificationText(text));

export async function openFile(path: string, options: vscode.TextDocumentShowOptions): Promise<void> {
  const uri = vscode.Uri.file(path);
  const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
  // A pipe or a device would never finish opening.
  if (stat && stat.type & vscode.FileType.File) await vscode.commands.executeCommand('vscode.open', uri, options);
  else warn(t('{0} is not a file on this machine.', path));
}

export async function saveExport(name: string, text: string): Promise<void> {
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(homedir()), name);
  const uri = await vscode.window.showSaveDialog({ defaultUri });
  if (!uri) return;
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  vscode.window.setStatusBarMessage(t('History exported.'), 4000);
}

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(t('Copied.'), 4000);
}

export const typedReadings = (state: vscode.Memento): TypedReading[] => state.get(READINGS_KEY, []);

/** In a block that is still open, a percentage without a time is what the user sees now. */
export function notePercent(state: vscode.Memento, note: Extract<PageMessage, { type: 'notePercent' }>) {
  const { block, percent } = note;
  const at = note.at ?? (Date.now() < block + BLOCK_LENGTH ? Date.now() : undefined);
  const others = typedReadings(state).filter((reading) => reading.block !== block);
  const readings = percent === undefined ? others : [...others, { block, percent, at }];
  return state.update(READINGS_KEY, readings.slice(-MAX_READINGS));
}
