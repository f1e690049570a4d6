import { join } from 'node:path';
import { expect } from 'vitest';
import { pasteFolderOf } from '../../src/sessions/advice/pasted-images';
import { LONG_TEXT } from '../client/guard/support';
import { largeSubagent } from '../support/large-conversation';
import { writeWithFolders } from '../support/scratch';
import { pngBytes } from '../support/transcript';
import { writeConversation } from './support/conversations';
import { test } from './support/fixtures';

const MUTING = ['Snooze', 'Turn Off'];

const switchTo = (name) => (records) => records.command('model', `Set model to ${name}`);
const miss = (tokens) => (records) => records.prompt('Back').reply('Hello.', { write: tokens });

/** A headless browser's page always has the focus, so the editor is told otherwise. */
async function setFocus({ page }, focused) {
  await page.evaluate(`document.hasFocus = () => ${focused}; document.dispatchEvent(new Event('visibilitychange'))`);
  if (focused) await page.keyboard.press('Shift');
}

/** Waits until the newest window has weighed a conversation's advice, and has logged why it shows none. */
async function expectSilence(editor, name, reasons) {
  await expect.poll(() => editor.logs().at(-1)).toContain(`No notification in session-${name}: ${reasons}`);
  expect(await editor.notifications.list()).toEqual([]);
}

test('each kind of advice comes at its moment, with its offers', async ({ openEditor, scratch }) => {
  const editor = await openEditor();
  const { notifications, status } = editor;
  const expectNotification = async (name, text, offers) => {
    const shown = await notifications.waitFor(text);
    expect(await notifications.list()).toEqual([{ ...shown, links: [], buttons: [...offers, ...MUTING] }]);
    await editor.screenshot(`advice/${name}`);
  };

  // An effort change, on a model where it breaks the cache.
  const effort = writeConversation(scratch, 'effort', 110_000, { model: 'claude-opus-4-8' });
  await status.waitFor('110k');
  effort.append((records) => records.command('effort', 'Set effort level to max'));
  await expectNotification('effort', /^At max effort, the next send rewrites 110k tokens: \$1\.1\d\. It never/, [
    'Compact First',
  ]);
  await notifications.click('Compact First');
  await notifications.waitFor('/compact is copied');
  expect(await editor.readClipboard()).toBe('/compact');
  await notifications.click('Cancel', '/compact is copied');

  // A cheap paste stays in the status bar.
  const small = writeConversation(scratch, 'small', 60_000);
  await status.waitFor('60k');
  const pastes = pasteFolderOf(small.path, { CLAUDE_CODE_TMPDIR: scratch.tmp });
  writeWithFolders(join(pastes, '1.png'), pngBytes(1920, 1080));
  await status.waitFor('image +2.7k $0.022');
  expect(await status.background()).toBe('none');
  await expectSilence(editor, 'small', 'paste (not due)');

  // The timer, with no file changing.
  writeConversation(scratch, 'expiring', 180_000, { ttl: '5m', agoSeconds: 234 });
  await status.waitFor('180k');
  await expectNotification('expiring', /^The cache of 180k tokens expires in .*resuming cold \$0\.90/, ['Compact']);
  await notifications.clear();

  writeConversation(scratch, 'payback', 570_000);
  await expectNotification('payback', /^Compact this conversation from 570k.*saves \$0\.1\d a request/, ['Compact']);
  await notifications.clear();
  expect(await status.background()).toBe('warning');
  expect(await (await status.hover()).innerText()).toContain('Compact this conversation from 570k');
  await editor.screenshot('advice/tooltip');
  await status.unhover();

  writeConversation(scratch, 'near', 160_000, { model: 'claude-haiku-4-5' });
  await expectNotification('near-limit', /tokens are left before auto-compaction\. That is about \d requests/, [
    'Compact',
  ]);
  await notifications.clear();

  const parent = writeConversation(scratch, 'parent', 50_000);
  await status.waitFor('50k');
  const agent = largeSubagent('big', 600_000, { now: Date.now() - 296_000, sessionId: parent.sessionId });
  writeWithFolders(parent.path.replace(/\.jsonl$/, '/subagents/agent-big.jsonl'), String(agent));
  await expectNotification('subagents', /^A large subagent has gone cold\. Waking it rewrites 600k tokens: \$3\.00/, [
    'Details',
  ]);
  await notifications.clear();

  // A model's name is transcript text, and must not become a link.
  const missed = writeConversation(scratch, 'missed', 190_000);
  await status.waitFor('190k');
  missed.append((records) =>
    records.prompt('Go').reply('No.', { write: 190_100, model: '[x](command:workbench.action.quit)' }),
  );
  missed.append((records) => records.prompt('Again').reply('Yes.', { write: 190_200 }));
  await expectNotification('miss', /cost \$1\.48 extra\. Cause: model switch \(\[x\].*Switch model after/, [
    'Details',
    'Install the Guard',
  ]);
  await notifications.click('Details');
  await editor.webview();

  const cold = writeConversation(scratch, 'cold', 300_000, { agoSeconds: 7200 });
  cold.announce(process.pid);
  await expectNotification('cold', /^The cache is cold: the next send costs \$2\.40.*A fresh start: \$0\.16/, [
    'Compact',
    'Clear',
  ]);
  await notifications.click('Clear');
  await notifications.click('Cancel', '/clear is copied');

  // Away from the window while the cache expires, and then back.
  await setFocus(editor, false);
  writeConversation(scratch, 'away', 170_000, { ttl: '5m', agoSeconds: 285 }).announce(process.pid);
  await notifications.waitFor('The cache of 170k tokens expires');
  await notifications.clear();
  await status.waitFor(/170k.*cold/);
  await expectSilence(editor, 'away', 'cold (not due)');
  await setFocus(editor, true);
  await notifications.waitFor('The cache is cold: the next send costs $0.85');
});

test('it is quiet at start-up, in a second window, after a reload, and when told to be', async ({
  openEditor,
  scratch,
}) => {
  const conversation = writeConversation(scratch, 'quiet', 190_000, { agoSeconds: 7200 });
  conversation.append(miss(190_100));
  conversation.append(switchTo('Sonnet 5.6'));
  const editor = await openEditor();
  const { notifications, status } = editor;
  await expect.poll(() => status.background()).toBe('warning');
  await expectSilence(editor, 'quiet', 'switch (from before start-up), miss (from before start-up)');

  const second = await editor.openWindow();
  await second.status.waitFor('cold');
  conversation.append(switchTo('Fable 5.2'));
  const shown = async () => (await Promise.all([editor, second].map((window) => window.notifications.list()))).flat();
  await expect.poll(shown).toHaveLength(1);
  // One more change has both windows weigh the switch again.
  conversation.append((records) => records.title('Quiet'));
  await expect.poll(() => editor.logs().filter((log) => log.includes('session-quiet: switch (told)'))).toHaveLength(2);
  expect(await shown()).toHaveLength(1);
  await second.page.close();

  // A size is no old event, so it is told at start-up, but only once.
  writeConversation(scratch, 'huge', 570_000, { agoSeconds: 600 }).announce(process.pid);
  await notifications.waitFor('Compact this conversation');
  await editor.reload();
  await status.waitFor('570k');
  await expectSilence(editor, 'huge', 'payback (told)');

  const next = writeConversation(scratch, 'next', 190_000);
  next.announce(process.pid);
  await status.waitFor('190k');
  next.append(switchTo('Sonnet 5.6'));
  await notifications.click('Snooze', 'On Sonnet 5.6');
  await editor.page.getByText('Snoozed for four hours').waitFor();
  const snoozed = writeConversation(scratch, 'snoozed', 180_000);
  snoozed.announce(process.pid);
  await status.waitFor('180k');
  snoozed.append(switchTo('Fable 5.2'));
  await expectSilence(editor, 'snoozed', 'switch (muted)');

  writeConversation(scratch, 'off', 580_000).announce(process.pid);
  await notifications.click('Turn Off', 'Compact this conversation');
  await editor.page.getByText('Turned off in contextGauge.mutedWarnings').waitFor();
  writeConversation(scratch, 'still-off', 590_000).announce(process.pid);
  await status.waitFor('590k');
  await expectSilence(editor, 'still-off', 'payback (muted)');
  expect(await status.background()).toBe('warning');
});

test('a conversation that sits at 570k is told at start-up, and the walkthrough opens', async ({
  openEditor,
  scratch,
}) => {
  for (let index = 0; index < 30; index++) writeConversation(scratch, `short-${index}`, 45_000, { agoSeconds: 86_400 });
  writeConversation(scratch, 'huge', 570_000, { agoSeconds: 600 });
  const editor = await openEditor();
  await editor.notifications.waitFor('Compact this conversation from 570k');

  await editor.runCommand('Welcome: Open Walkthrough');
  await editor.quickPick.pick('Get Started with Context Gauge');
  await editor.page.getByText('Choose when to be warned').click();
  await (await editor.webview('ul')).getByText('Warnings come while you can still act').waitFor();
  await editor.screenshot('advice/walkthrough');

  await expect.poll(editor.log).toContain('Learned the lengths of 31 conversations');
  expect(await editor.status.background()).toBe('warning');
});

test('a click after the price has risen does nothing, and names the new price', async ({ openEditor, scratch }) => {
  const editor = await openEditor();
  const { notifications, status } = editor;
  writeConversation(scratch, 'late', 190_000, { ttl: '5m', agoSeconds: 292 });
  const { message } = await notifications.waitFor('Compacting now costs');
  await editor.writeClipboard('untouched');
  // Under the pointer, a notification stays.
  await notifications.locator.hover();
  await status.waitFor('cold');

  await notifications.click('Compact', 'Compacting now costs');

  const [shownUsd] = message.match(/\$[\d.]*\d/);
  const risen = await notifications.waitFor(`, not ${shownUsd}. Nothing was done.`);
  expect(risen.message).toMatch(/^That now costs \$[01]\.\d\d/);
  expect(await editor.readClipboard()).toBe('untouched');
  await editor.screenshot('advice/risen');
  await notifications.click('Compact', 'That now costs');
  await notifications.waitFor('/compact is copied');
});

test('the guard is offered once, after the first costly prompt that could not be seen coming', async ({
  openEditor,
  scratch,
}) => {
  const conversation = writeConversation(scratch, 'panel', 50_000);
  conversation.announce(process.pid, { entrypoint: 'claude-vscode' });
  const editor = await openEditor();
  const { notifications, status } = editor;
  const send = async (text, tokens) => {
    conversation.append((records) => records.prompt(text).reply('Seen.', { read: 50_000, write: tokens - 50_000 }));
    await status.waitFor(`${tokens / 1000}k`);
  };
  await status.waitFor('50k');

  await send('A short one', 51_000);
  expect(await notifications.list()).toEqual([]);
  await send(LONG_TEXT, 170_000);
  await notifications.waitFor(/^That prompt added about 1\d\dk tokens: \$[01]\.\d\d\. The guard can hold/);
  await editor.screenshot('advice/guard-offer');
  await notifications.click('Install the Guard');
  await notifications.waitFor('The guard is installed.');
});

test('beside another client, a changed default is a switch only "if"', async ({ openEditor, scratch }) => {
  const startedAt = Date.now() - 60_000;
  writeConversation(scratch, 'other', 30_000, { agoSeconds: 30 }).announce(process.ppid, { startedAt, promptedAt: 1 });
  writeConversation(scratch, 'ours', 190_000, { agoSeconds: 30 }).announce(process.pid, { startedAt, promptedAt: 2 });
  const editor = await openEditor();
  await editor.status.waitFor('190k');

  writeWithFolders(join(scratch.config, 'settings.json'), '{"model":"fable"}');

  const shown = await editor.notifications.waitFor(/^If you switched this conversation to Fable 5\.2.*\$3\.04/);
  expect(shown.buttons).toEqual(['Switch Back', ...MUTING]);
  await editor.status.waitFor(/warm .* \$3\.04 if switched/);
  await editor.screenshot('advice/if-switched');
});
