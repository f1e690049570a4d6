import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gate } from '../support/stand-in';
import { pngBytes } from '../support/transcript';
import { startConversation } from '../unit/estimate/cli-support';
import { test } from './support/fixtures';

const KEY = 'made-up-key-4711';
const LINE = 'export const total = items.reduce((sum, item) => sum + item.price, 0);\n';

test('the clipboard, a selection and files are estimated, and counted exactly on request', async ({
  openEditor,
  scratch,
  api,
}) => {
  scratch.write('.gitignore', 'ignored.ts');
  scratch.write('src/ignored.ts', LINE);
  scratch.write('src/long.ts', LINE.repeat(2000));
  scratch.write('src/$(bug)[a](command:x).bin', Buffer.alloc(10));
  scratch.write('screen.png', pngBytes(1920, 1080));
  scratch.write('short.txt', LINE.repeat(3));
  scratch.write('.git/HEAD', '');
  const editor = await openEditor({
    env: { ANTHROPIC_BASE_URL: api.url },
    settings: { 'window.dialogStyle': 'custom' },
  });
  const { page, notifications, quickPick } = editor;
  const dialog = page.locator('.monaco-dialog-box');
  const inExplorer = (name) => page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  const chooseInMenu = async (name) => {
    // The menu ignores a click that comes right after it opens.
    await page.getByRole('menuitem', { name }).click({ delay: 300 });
  };

  // The key binding, before any conversation.
  await editor.writeClipboard(LINE.repeat(100));
  await page.keyboard.press('Control+Alt+Shift+V');
  await notifications.waitFor(/^Clipboard: ~[\d,]+ tokens \(up to [\d,]+\) on Opus 5\.6\. No active conversation/);
  await notifications.clear();

  // And from a terminal, which is where a paste usually goes.
  startConversation(scratch);
  await expect.poll(() => editor.status.locator.innerText()).toContain('50k');
  await editor.openTerminal();
  await page.keyboard.press('Control+Alt+Shift+V');
  await notifications.waitFor(/^Clipboard: .* \$0\.0\d\d to add, then \$0\.00\d+ more on each request\.$/);
  await editor.screenshot('estimate/clipboard');
  await notifications.clear();

  // A folder and a file, selected together.
  await inExplorer('src').click();
  await inExplorer('screen.png').click({ modifiers: ['ControlOrMeta'] });
  await inExplorer('screen.png').click({ button: 'right' });
  await chooseInMenu('Estimate Tokens');
  await expect
    .poll(() => quickPick.items())
    .toEqual([
      expect.stringMatching(/^Total: ~[\d,]+ tokens .* to add/s),
      expect.stringContaining('Count Exactly'),
      expect.stringMatching(/^src\/long\.ts.*Read would cut it.*preview/s),
      expect.stringMatching(/^screen\.png.*~2,691 tokens · \$0\.022/),
      expect.stringMatching(/^src\/\$.\(bug\).*binary/),
    ]);
  await editor.screenshot('estimate/files');
  await quickPick.dismiss();

  // A selection.
  await inExplorer('short.txt').dblclick();
  await page.locator('.editor-instance .view-line').first().click();
  await page.keyboard.press('ControlOrMeta+A');
  await page
    .locator('.editor-instance .view-line')
    .first()
    .click({ button: 'right', position: { x: 40, y: 8 } });
  await chooseInMenu('Estimate Tokens in Selection');
  await notifications.waitFor(/^Selection in short\.txt: ~\d+ tokens/);

  // The first exact count asks for a key, and sends nothing before the user agrees.
  api.countTokens = () => 4242;
  await notifications.click('Count Exactly');
  await quickPick.locator.getByText('An Anthropic API key').waitFor();
  await quickPick.enter(KEY);
  await quickPick.locator.getByText('The only address').waitFor();
  await quickPick.enter(api.url);
  await expect
    .poll(() => dialog.innerText())
    .toContain(`"Selection in short.txt" (1 KB) and your API key are sent to ${api.url}`);
  await editor.screenshot('estimate/consent');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await notifications.waitFor('the estimate stands. Nothing was sent.');
  expect(api.received).toEqual([]);
  await notifications.click('Count Exactly');
  await dialog.getByRole('button', { name: 'Send' }).click();
  await notifications.waitFor('Selection in short.txt: 4,242 tokens on Opus 5.6. $0.034 to add');
  expect(api.received).toMatchObject([
    { headers: { 'x-api-key': KEY }, body: { messages: [{ content: [{ text: LINE.repeat(3) }] }] } },
  ]);
  await notifications.clear();

  // The billed way is offered with its price, and work under way can be cancelled.
  api.countTokens = 'missing';
  const hold = gate();
  api.scriptFor('side', { hold }, { usage: { input: 77 } });
  await editor.runCommand('contextGauge.countExactly');
  await expect.poll(() => dialog.innerText()).toContain('Haiku 5.5 for each input gives the count too, and is billed');
  expect(api.requests('side')).toEqual([]);
  await dialog.getByRole('button', { name: 'Send and Pay' }).click();
  await api.waitForRequest(1, 'side');
  await notifications.waitFor('Counting tokens: sending 1 of 1');
  await editor.screenshot('estimate/progress');
  await notifications.click('Cancel');
  await expect.poll(() => notifications.list()).toEqual([]);
  hold.open();
  await editor.runCommand('contextGauge.countExactly');
  await dialog.getByRole('button', { name: 'Send and Pay' }).click();
  await notifications.waitFor(': 77 tokens');

  await editor.runCommand('contextGauge.removeApiKey');
  await notifications.waitFor('No API key is stored now.');
  await editor.runCommand('contextGauge.countExactly');
  await quickPick.locator.getByText('An Anthropic API key').waitFor();
  await quickPick.dismiss();

  const logs = scratch.folder('logs');
  editor.saveLogs(logs);
  const files = readdirSync(logs, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.log'));
  expect(files.join()).toContain('Context Gauge');
  expect(files.filter((name) => readFileSync(join(logs, name), 'utf8').includes(KEY))).toEqual([]);

  // No other command has the key binding.
  await editor.runCommand('workbench.action.openGlobalKeybindings');
  await page.getByPlaceholder('Type to search in keybindings').fill('"ctrl+shift+alt+v"');
  await expect
    .poll(() => page.locator('.keybindings-editor .monaco-list-row').allInnerTexts())
    .toEqual([expect.stringContaining('Clipboard')]);
});
