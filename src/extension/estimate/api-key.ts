import * as vscode from 'vscode';
import { type Access, isKey, isSafeAddress } from '../../core/files/exact';
import { describeFailure } from '../../core/files/words';
import { accessFromEnvironment } from '../../sessions/estimate/exact';
import type { App } from '../app';

const { t } = vscode.l10n;

/** The address is stored with the key and is no setting, so nothing in a workspace can send the key elsewhere. */
const SECRET = 'apiAccess';
/** The address that the user has agreed to send content to. */
export const AGREED_ADDRESS = 'exactCountAddress';

async function askFor(options: vscode.InputBoxOptions, isValid: (text: string) => boolean, complaint: string) {
  const validateInput = (text: string) => (isValid(text.trim()) ? undefined : complaint);
  return (await vscode.window.showInputBox({ ...options, ignoreFocusOut: true, validateInput }))?.trim();
}

async function askForAccess({ context }: App): Promise<Access | undefined> {
  const title = t('API key for exact counts');
  const apiKey = await askFor(
    {
      title,
      password: true,
      prompt: t("An Anthropic API key; a subscription login will not do. It is kept in the editor's secret storage."),
    },
    isKey,
    describeFailure({ kind: 'badKey' }, t),
  );
  if (!apiKey) return undefined;
  const baseUrl = await askFor(
    { title, value: accessFromEnvironment().baseUrl, prompt: t('The only address that this key is sent to.') },
    isSafeAddress,
    describeFailure({ kind: 'badAddress' }, t),
  );
  if (!baseUrl) return undefined;
  await context.secrets.store(SECRET, JSON.stringify({ apiKey, baseUrl }));
  return { apiKey, baseUrl };
}

/** The stored key, else the environment's, else one that the user gives now. */
export async function obtainAccess(app: App): Promise<Access | undefined> {
  const stored = await app.context.secrets.get(SECRET);
  const access: Access = stored ? JSON.parse(stored) : accessFromEnvironment();
  return access.apiKey ? access : askForAccess(app);
}

export async function setApiKey(app: App): Promise<void> {
  if (await askForAccess(app)) void vscode.window.showInformationMessage(t('The API key is stored.'));
}

export async function removeApiKey({ context }: App): Promise<void> {
  await context.secrets.delete(SECRET);
  await context.globalState.update(AGREED_ADDRESS, undefined);
  void vscode.window.showInformationMessage(
    accessFromEnvironment().apiKey
      ? t('No API key is stored now. Exact counts will use the one in ANTHROPIC_API_KEY.')
      : t('No API key is stored now.'),
  );
}
