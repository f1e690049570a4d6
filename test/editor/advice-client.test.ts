import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { age, blackPng, grow, growInTerminal, LONG_TEXT, pick, scriptLarge } from '../client/guard/support';
import { READY } from '../support/client';
import { PanelClient } from '../support/client-panel';
import { writeWithFolders } from '../support/scratch';
import { test } from './support/fixtures';

const OPTIONS = { args: ['--model', 'claude-opus-5-6'], env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '1000000' } };
const HALF_A_MEGABYTE = LONG_TEXT.repeat(2).slice(0, 500_000);

/** The real client at 300k tokens, in a terminal that has room for its dialogs whatever the fonts. */
async function startLarge(openEditor, api, settings = {}) {
  const editor = await openEditor({
    viewport: { width: 1400, height: 1500 },
    settings: { 'contextGauge.mutedWarnings': ['payback', 'nearLimit'], ...settings },
  });
  scriptLarge(api);
  const terminal = await growInTerminal(await editor.startClaude(api, OPTIONS));
  await editor.status.waitFor(/300k.*warm/);
  return { editor, terminal };
}

async function switchWithAltP(terminal, name) {
  await terminal.press('M-p');
  await pick(terminal, name);
}

const sentBy = (api) =>
  api.received.filter(({ kind }) => kind !== 'side').map(({ kind, body }) => `${kind} ${body.model}`);

test('with no guard, a text paste is priced before Enter, and arrives whole', async ({ openEditor, api }) => {
  const { editor, terminal } = await startLarge(openEditor, api);

  await editor.writeClipboard(HALF_A_MEGABYTE);
  await terminal.pasteClipboard();

  const { message } = await editor.notifications.waitFor(/^The paste adds up to 2\d\dk tokens: \$\d\.\d\d to send/);
  const [tokens, usd] = message.match(/[\d.]*\d/g).map(Number);
  expect(usd).toBeCloseTo(tokens * 0.008, 1);
  await editor.status.waitFor(`paste +${tokens}k $${usd.toFixed(2)}`);
  await terminal.waitFor('Pasted text');
  await editor.screenshot('advice/text-paste');
  expect(api.requests()).toHaveLength(2);
  await terminal.submit('Why?');
  const sent = JSON.stringify((await api.waitForRequest(3)).body.messages);
  expect(sent.split(JSON.stringify(HALF_A_MEGABYTE).slice(1, -1))).toHaveLength(2);
  await expect.poll(() => editor.status.text()).not.toContain('paste');
  expect(editor.log()).not.toContain('connection reset');
});

test('the clipboard is read once more only for Claude Code, and not with the setting off', async ({
  openEditor,
  api,
}) => {
  for (const pricePastes of [true, false]) {
    const { editor, terminal } = await startLarge(openEditor, api, { 'contextGauge.pricePastes': pricePastes });
    await editor.page.evaluate(`{
      const read = navigator.clipboard.readText.bind(navigator.clipboard);
      globalThis.reads = 0;
      navigator.clipboard.readText = () => (reads++, read());
    }`);
    await editor.writeClipboard('pasted-word');
    await terminal.pasteClipboard();
    await terminal.waitFor('pasted-word');
    const shell = await editor.openTerminal();
    await shell.pasteClipboard();
    await shell.waitFor('pasted-word');
    // A command of ours goes the same way as a read would, and so comes after it.
    await editor.runCommand('contextGauge.showAdvice');
    await editor.quickPick.items();

    expect(await editor.page.evaluate('reads')).toBe(pricePastes ? 3 : 2);
    await editor.close();
  }
});

test('with no guard, each route to another model is priced before anything is sent', async ({ openEditor, api }) => {
  const { editor, terminal } = await startLarge(openEditor, api);
  const { notifications, status } = editor;
  const expectWarning = async (name, usd, picture) => {
    const shown = await notifications.waitFor(`On ${name}, the next send rewrites 300k tokens: ${usd}`);
    await status.waitFor(`cold ${usd}`);
    expect(shown.buttons).toEqual(['Switch Back', 'Compact First', 'Snooze', 'Turn Off']);
    await editor.screenshot(`advice/${picture}`);
    await notifications.clear();
  };

  await terminal.submit('/model sonnet');
  await pick(terminal, 'Yes');
  await expectWarning('Sonnet 5.6', '$1.20', 'switch');
  for (const round of [1, 2]) {
    await switchWithAltP(terminal, 'Opus');
    await status.waitFor('warm');
    await switchWithAltP(terminal, 'Fable');
    await expectWarning('Fable 5.2', '$4.8', `alt-p-${round}`);
  }
  await switchWithAltP(terminal, 'Opus');
  await terminal.submit('/exit');
  await terminal.waitFor(/\$\s*$/);
  await terminal.run('clear; claude --continue --model fable');
  await terminal.waitFor(READY);
  await expectWarning('Fable 5.2', '$4.8', 'resume');

  expect(api.requests()).toHaveLength(2);
  expect(editor.log().match(/Notifying/g)).toHaveLength(4);
});

/** Clicks each button over an empty box, a draft and an image, and presses Enter after it. */
async function clickEach(editor, terminal, { api, scratch }, buttons) {
  const fill = {
    '': () => {},
    'half a thought': () => terminal.type('half a thought'),
    'half a thought[Image]': () => terminal.paste(scratch.write('shot.png', blackPng(50, 50))),
  };
  const box = async () => (await terminal.prompt())?.replace(/ ?\[Image #\d+\]/, '[Image]');
  const settings = () => readFileSync(join(scratch.config, 'settings.json'), 'utf8');
  const before = [settings(), sentBy(api)];
  for (const [content, put] of Object.entries(fill)) {
    await put();
    await expect.poll(box).toBe(content);
    for (const [button, copied] of Object.entries(buttons)) {
      await editor.writeClipboard('');
      await editor.runCommand('contextGauge.showAdvice');
      await editor.quickPick.pick(new RegExp(`^\\s*${button}(?! First)`));
      await expect.poll(() => editor.readClipboard()).toBe(copied);
      await editor.notifications.waitFor(`${copied} is copied`);
      await editor.notifications.locator.locator(':focus').waitFor();
      await editor.page.keyboard.press('Enter');
      expect(await box()).toBe(content);
    }
  }
  expect([settings(), sentBy(api)]).toEqual(before);
}

test('Compact and Clear send no prompt and lose no text', async ({ openEditor, api, scratch }) => {
  writeWithFolders(join(scratch.config, 'settings.json'), '{ "model": "sonnet" }');
  // VS Code shows no more than three notifications in a second.
  const settings = { 'contextGauge.mutedWarnings': ['paste'] };
  const editor = await openEditor({ settings, viewport: { width: 1400, height: 1500 } });
  scriptLarge(api);
  const earlier = await grow(new PanelClient({ api, scratch }, OPTIONS));
  await earlier.close();
  age(await earlier.transcript());
  const terminal = await editor.startClaude(api, { ...OPTIONS, args: ['--resume', earlier.sessionId] });
  await editor.notifications.waitFor('The cache is cold');

  await clickEach(editor, terminal, { api, scratch }, { Compact: '/compact', Clear: '/clear' });

  await terminal.press('Control+S');
  await terminal.pasteClipboard();
  await expect.poll(() => terminal.prompt()).toBe('/clear');
  await terminal.press('Enter');
  await expect.poll(async () => JSON.stringify(await editor.notifications.list())).not.toContain('is copied');
  await expect.poll(() => terminal.prompt()).toContain('half a thought');
  expect(api.requests()).toHaveLength(2);
});

test('Switch Back and Compact First send no prompt, lose no text and keep the saved default', async ({
  openEditor,
  api,
  scratch,
}) => {
  const path = writeWithFolders(join(scratch.config, 'settings.json'), '{ "model": "sonnet" }');
  const { editor, terminal } = await startLarge(openEditor, api, { 'contextGauge.warnAboveUsd': 0.2 });
  const { notifications } = editor;
  const sandbox = { api, scratch };
  const runCopied = async (text) => {
    await notifications.waitFor(text);
    await terminal.pasteClipboard();
    await expect.poll(() => terminal.prompt()).toBe(await editor.readClipboard());
    await terminal.press('Enter');
  };

  await switchWithAltP(terminal, 'Fable');
  await notifications.waitFor('On Fable 5.2');
  await clickEach(editor, terminal, sandbox, { 'Switch Back': '/model', 'Compact First': '/model' });
  await editor.screenshot('advice/copied');

  // The last click was on Compact First. Its notice leads through all three commands.
  const settings = readFileSync(path, 'utf8');
  await terminal.press('Control+S');
  await runCopied(/^Step 1 of 3: \/model is copied.*choose Opus 5\.6, and press s\./);
  await pick(terminal, 'Opus', 's');
  await expect.poll(() => terminal.prompt()).toContain('half a thought');
  await terminal.press('Control+S');
  await runCopied('Step 2 of 3: /compact is copied');
  await terminal.waitFor(/Compacted[\s\S]*half a thought/);
  await terminal.press('Control+S');
  await runCopied(/^Step 3 of 3.*choose Fable 5\.2/);
  await pick(terminal, 'Fable', 's');
  await expect.poll(() => terminal.prompt()).toMatch(/^half a thought ?\[Image #\d\]$/);
  await expect.poll(async () => JSON.stringify(await notifications.list())).not.toContain('is copied');
  expect(sentBy(api).slice(2)).toEqual(['compaction claude-opus-5-6']);
  expect(readFileSync(path, 'utf8')).toBe(settings);
});
