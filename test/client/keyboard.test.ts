import { join } from 'node:path';
import { expect } from 'vitest';
import { keysFor } from '../../src/sessions/advice/keyboard';
import { runningClients } from '../../src/sessions/running';
import { terminalTest } from '../support/client-fixtures';
import { writeWithFolders } from '../support/scratch';
import { until } from '../support/wait';

const SOON = { timeout: 30_000 };

async function start(claude, scratch, options) {
  const terminal = await claude.terminal(options);
  const { sessionId, pid } = await until('the client', () => runningClients(scratch.config)[0]);
  const keys = (more = {}) =>
    keysFor('/compact', { configFolder: scratch.config, sessionId, pid, shellPid: pid, ...more });
  return { terminal, keys };
}

terminalTest(
  'no keys are given for a client behind a dialog or an editor, or in another terminal',
  async ({ claude, scratch }) => {
    const editor = scratch.write('editor.sh', 'echo Editing; read line');
    const { terminal, keys } = await start(claude, scratch, { env: { EDITOR: `sh ${editor}` } });
    await expect.poll(keys, SOON).toHaveProperty('keys');
    expect(await keys({ sessionId: 'before-a-clear' })).toEqual({ obstacle: 'gone' });
    expect(await keys({ shellPid: process.pid })).toEqual({ obstacle: 'covered' });

    await terminal.submit('/model');
    await expect.poll(keys, SOON).toEqual({ obstacle: 'asking' });
    terminal.press('Escape');
    await expect.poll(keys, SOON).toHaveProperty('keys');

    // The prompt, and then the transcript, in an editor.
    for (const opens of [['C-g'], ['C-o', 'v']]) {
      for (const key of opens) {
        const before = terminal.screen();
        terminal.press(key);
        await until(`the effect of ${key}`, () => terminal.screen() !== before);
      }
      await terminal.waitFor('Editing');
      expect(await keys()).toEqual({ obstacle: 'covered' });
      terminal.press('Enter');
      await expect.poll(keys, SOON).toHaveProperty('keys');
      await terminal.waitFor('for shortcuts');
    }
  },
);

terminalTest(
  "in vim's normal mode the command is still text, and the draft is kept",
  async ({ api, claude, scratch }) => {
    writeWithFolders(join(scratch.config, 'settings.json'), JSON.stringify({ editorMode: 'vim' }));
    const { terminal, keys } = await start(claude, scratch, {});
    terminal.type('my draft');
    await terminal.waitFor(/my draft[\s\S]*INSERT/);
    terminal.press('Escape');
    await until('normal mode', () => !terminal.screen().includes('INSERT'));

    terminal.type((await keys()).keys);
    const screen = await terminal.waitFor(/❯\smy.*\/compact/);
    expect(screen.replace('/compact', '')).toContain('my draft');
    expect(api.requests()).toEqual([]);
  },
);

terminalTest('a stashed draft survives the command', async ({ claude, scratch }) => {
  const { terminal, keys } = await start(claude, scratch, {});
  terminal.type('for later');
  await terminal.waitFor('for later');
  terminal.press('C-s');
  await until('the stash', () => !terminal.screen().includes('for later'));

  terminal.type((await keys()).keys);
  await terminal.waitFor(/─\s*\n❯\s\/compact\s*\n─/);
  terminal.press('Enter');
  await terminal.waitFor(/─\s*\n❯\sfor later\s*\n─/);
});
