import { expect } from 'vitest';
import { writeDemo } from '../../tools/demo/demo';
import { traceIn } from '../support/trace';
import { Dashboard } from './support/dashboard';
import { test } from './support/fixtures';

test.skipIf(process.platform !== 'linux')(
  "the editor opens no connection and no credential, and writes nothing in Claude Code's folder",
  async ({ openEditor, scratch }) => {
    const { transcript, workspace } = writeDemo(scratch, { days: 2 });
    const trace = traceIn(scratch);
    const editor = await openEditor({ folders: [workspace], runUnder: trace.prefix });
    await editor.status.waitFor(/\dk/);
    await editor.writeClipboard('Some words to price');
    await editor.page.keyboard.press('Control+Shift+Alt+V');
    await editor.notifications.waitFor(/Clipboard/i);
    const dashboard = await Dashboard.open(editor);
    await dashboard.show('history');

    expect(trace.opened(transcript)).toBe(true);
    expect(trace.breaches()).toEqual([]);
  },
);
