import { expect } from 'vitest';
import { gate, toolUse } from '../support/stand-in';
import { test } from './support/fixtures';

const LARGE = 570_000;
const OPTIONS = { args: ['--model', 'claude-opus-5-6'], env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '1000000' } };

/** The text in Claude Code's prompt box. */
const promptOf = async (terminal) => /─\n❯(.*)\n─[^❯]*$/.exec(await terminal.screen())?.[1].trim();

async function startLarge(openEditor, api) {
  const editor = await openEditor({ viewport: { width: 1400, height: 1100 } });
  const terminal = await editor.startClaude(api, OPTIONS);
  api.defaults.turn = { usage: { read: LARGE, write1h: 100 } };
  api.script({ blocks: ['Ready.'], usage: { write1h: 20_000 } }, { usage: { read: 20_000, write1h: LARGE - 20_000 } });
  await terminal.submit('Start');
  await terminal.waitFor('Ready.');
  await terminal.submit('Read everything');
  await editor.notifications.waitFor(/^Compact this conversation from 57\dk tokens/);
  return { editor, terminal };
}

test('a model switch and a pasted image are warned of before the next request', async ({
  openEditor,
  api,
  scratch,
}) => {
  const { editor, terminal } = await startLarge(openEditor, api);
  const { notifications, status } = editor;

  // The advice to compact is left unanswered, and gives way.
  await terminal.submit('/model claude-sonnet-5-6');
  await terminal.waitFor('Switch model?');
  await terminal.press('Enter');
  const switched = await notifications.waitFor(
    /^On Sonnet 5\.6, the next send rewrites 570k tokens: \$2\.2\d.*pays back/,
  );
  expect(api.requests()).toHaveLength(2);
  expect(switched.buttons).toEqual(['Switch Back', 'Compact First', 'Snooze', 'Turn Off']);
  expect(await notifications.list()).toHaveLength(1);
  await editor.screenshot('advice/switch');

  await notifications.click('Switch Back');
  await expect.poll(() => promptOf(terminal)).toBe('/model claude-opus-5-6');
  await terminal.press('Enter');
  await status.waitFor('warm');
  await expect.poll(() => promptOf(terminal)).toBe('');
  await terminal.type('half a thought');

  await terminal.paste(scratch.write('screen.png', await editor.page.screenshot()));
  await notifications.waitFor(/^The pasted image adds [\d.]+k tokens.*3 in 25 pastes.*570k tokens: \$4\.5\d/);
  expect(api.requests()).toHaveLength(2);
  await status.waitFor(/image \+[\d.]+k/);
  await editor.screenshot('advice/paste');

  await notifications.click('Compact First');
  await notifications.waitFor('holds your draft, which Ctrl+S sets aside. /compact was copied');
  expect(await promptOf(terminal)).toMatch(/^half a thought ?\[Image #1\]$/);
  await notifications.clear();
  await terminal.press('Control+S');
  await expect.poll(() => promptOf(terminal)).toBe('');
  await terminal.paste(await editor.readClipboard());
  await expect.poll(() => promptOf(terminal)).toBe('/compact');
  expect(api.requests('compaction')).toHaveLength(0);
  await editor.screenshot('advice/compact-typed');
  await terminal.press('Enter');
  await expect.poll(() => promptOf(terminal)).toMatch(/^half a thought ?\[Image #1\]$/);
  await expect.poll(() => status.background()).toBe('none');

  api.script({ blocks: ['Seen.'], usage: { read: 20_000, write1h: 4000 } });
  await terminal.press('Enter');
  expect(JSON.stringify((await api.waitForRequest(3)).body.messages)).toContain('"image"');
  await status.waitFor(/^~?24/);
  expect(await status.text()).not.toContain('image');
});

test('a command goes only to the idle client, and is copied otherwise', async ({ openEditor, api, scratch }) => {
  const { editor, terminal } = await startLarge(openEditor, api);
  const compact = async () => {
    await editor.notifications.clear();
    await editor.writeClipboard('untouched');
    await editor.runCommand('contextGauge.showAdvice');
    await editor.quickPick.pick('Compacting pays back');
  };
  const expectCopied = async (reason) => {
    await compact();
    await editor.notifications.waitFor(`${reason} /compact was copied`);
    expect(await editor.readClipboard()).toBe('/compact');
  };

  const hold = gate();
  const write = toolUse('Write', { file_path: `${scratch.workspace}/new.txt`, content: 'text' });
  api.script({ hold, blocks: [write], usage: { read: LARGE, write1h: 100 } });
  await terminal.submit('Write a file');
  await api.waitForRequest(3);
  await expectCopied('Claude Code is busy.');
  hold.open();
  await terminal.waitFor('Do you want to create');
  await expectCopied('Claude Code is waiting for an answer.');
  await editor.screenshot('advice/copied');
  // VS Code takes Escape for itself while a toast shows.
  await editor.notifications.clear();
  await terminal.press('Escape');
  await expect.poll(() => promptOf(terminal)).toBe('');

  await terminal.press('Control+Z');
  await terminal.waitFor('Stopped');
  await expectCopied('Claude Code is not in front in its terminal.');
  await terminal.run('fg');
  await expect.poll(() => promptOf(terminal)).toBe('');

  const other = await editor.openTerminal();
  await compact();
  await expect.poll(() => promptOf(terminal)).toBe('/compact');
  expect(await editor.readClipboard()).toBe('untouched');
  await expectCopied("An earlier command may still be in Claude Code's prompt.");
  await other.focus();
  expect((await other.screen()).trim()).toBe('$');
  expect(api.requests('compaction')).toHaveLength(0);
});
