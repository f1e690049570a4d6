import { afterAll, beforeAll, expect } from 'vitest';
import { writeDemo } from '../../../tools/demo/demo';
import { runCli } from '../../support/gauge';
import { createScratch } from '../../support/scratch';
import { Dashboard } from '../support/dashboard';
import { type Editor, launchEditor } from '../support/launch';

export const scratch = createScratch();
export const demo = writeDemo(scratch);
export const cli = (...args) => runCli(scratch, args, { cwd: demo.workspace });
export const json = (...args) => cli(...args, '--json').json();
export const column = (rows, heading) => rows.map((row) => row[heading]);
export let editor: Editor;
export let dashboard: Dashboard;

beforeAll(async () => {
  editor = await launchEditor(scratch, { folders: [demo.workspace] });
  await editor.runCommand('notifications.toggleDoNotDisturbMode');
  dashboard = await Dashboard.open(editor);
});

afterAll(async () => {
  await editor?.close();
  scratch.dispose();
});

export async function closeDocument() {
  await editor.page.locator('.editor-group-container.active .tab.active').click({ button: 'middle' });
  await expect.poll(() => editor.activeTab()).toBe('Context Gauge');
}
