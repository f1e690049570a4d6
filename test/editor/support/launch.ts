import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../../src/sessions/disk';
import { OUTPUT } from '../../support/build';
import { type Scratch, writeWithFolders } from '../../support/scratch';
import { type BrowserOptions, connect } from './browser';
import { type ProfileOptions, prepareProfile, type Settings } from './profile';
import { startServer } from './server';
import { untilClientsEnd } from './terminal';
import { Workbench } from './workbench';

export interface WindowOptions {
  /** The scratch workspace unless given. Several make a multi-root workspace, and none an empty window. */
  folders?: string[];
  workspaceSettings?: Settings;
}

export interface EditorOptions extends ProfileOptions, BrowserOptions, WindowOptions {
  /** Opens the workspace in Restricted Mode. */
  untrusted?: boolean;
  /** A command that the editor's server is started through, such as a tracer. */
  runUnder?: string[];
}

export type Editor = Awaited<ReturnType<typeof launchEditor>>;

/** A real VS Code with the packaged extension, living in the scratch folder. Returns its first window. */
export async function launchEditor(scratch: Scratch, options: EditorOptions = {}) {
  const trust = options.untrusted ? [] : ['--disable-workspace-trust'];
  const settings = { 'security.workspace.trust.startupPrompt': 'never', ...options.settings };
  const profile = prepareProfile(scratch, { ...options, settings });
  const {
    server,
    context,
    close: disconnect,
  } = await connect(startServer(profile, trust, options.runUnder), scratch.env, options);

  /** Another window of the same editor, with an extension host of its own. */
  async function openWindow({ folders = [scratch.workspace], workspaceSettings }: WindowOptions = {}) {
    const { query, settingsFile } = describeWorkspace(scratch, folders, context.pages().length);
    const window = new Workbench(await context.newPage(), scratch, settingsFile);
    // The editor is seconds slower to notice a settings file that did not exist when it started.
    if (settingsFile) window.setSettings(workspaceSettings ?? {});
    await window.page.goto(`${server.url}/?${new URLSearchParams(query)}`);
    await window.ready().catch(async (error) => {
      saveLogs(join(OUTPUT, 'failed/start-up'));
      throw new Error(`The status item did not appear: see ${await window.screenshot('failed/start-up')}`, {
        cause: error,
      });
    });
    return window;
  }

  /** Copies the editor's logs, the extension's log channel among them, to a folder. */
  function saveLogs(folder: string) {
    const logs = join(profile.folder, 'data/logs');
    writeWithFolders(join(folder, 'server.log'), server.log());
    if (existsSync(logs)) cpSync(logs, folder, { recursive: true });
  }

  /** The extension's log channel, one for each start of an extension host, the newest last. */
  function logs() {
    const folder = join(profile.folder, 'data/logs');
    const names = namesIn(folder, true).filter((name) => name.endsWith('Context Gauge.log'));
    return names.map((name) => readFileSync(join(folder, name), 'utf8'));
  }

  const log = () => logs().join('');

  async function close() {
    await disconnect();
    await untilClientsEnd(scratch);
  }

  try {
    return Object.assign(await openWindow(options), { server, profile, openWindow, saveLogs, logs, log, close });
  } catch (error) {
    await close();
    throw error;
  }
}

function describeWorkspace(
  scratch: Scratch,
  folders: string[],
  windowNumber: number,
): { query: Record<string, string>; settingsFile?: string } {
  if (folders.length === 0) return { query: { ew: 'true' } };
  if (folders.length === 1) {
    return { query: { folder: folders[0] }, settingsFile: join(folders[0], '.vscode/settings.json') };
  }
  const file = join(scratch.root, `window-${windowNumber}.code-workspace`);
  writeWithFolders(file, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  return { query: { workspace: file }, settingsFile: file };
}
