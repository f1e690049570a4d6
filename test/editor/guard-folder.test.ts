import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { guardFolder } from '../../src/sessions/guard/folder';
import { installGuard } from '../../src/sessions/guard/install';
import { install, OPUS } from '../client/guard/support';
import { writeWithFolders } from '../support/scratch';
import { linkAway, packaged, read } from '../unit/guard/support';
import { writeConversation } from './support/conversations';
import { test } from './support/fixtures';

const INSTALL = 'Context Gauge: Install the Guard';
const dataOf = ({ config }, name) => JSON.parse(read(guardFolder(config), 'data', name));

/** Runs a command, and expects this notification, shown in full. */
async function expectMessage(editor, command, message, picture) {
  await editor.runCommand(command);
  await editor.notifications.waitFor(message);
  await editor.notifications.locator.locator('.notification-list-item.expanded').waitFor();
  await editor.screenshot(picture);
  await editor.notifications.clear();
}

async function expectTooltip(editor, text, picture) {
  await expect.poll(() => editor.status.tooltip()).toContain(text);
  await editor.status.hover();
  await editor.screenshot(picture);
  await editor.status.unhover();
}

test('the messages and the tooltip say why the guard is not on', async ({ api, scratch, openEditor }) => {
  const editor = await openEditor();
  const terminal = await editor.startClaude(api, OPUS);
  await terminal.submit('Hello');
  await terminal.waitFor('OK.');

  await expectMessage(editor, INSTALL, 'It starts when you restart Claude Code, not at /clear.', 'guard-installed');
  await expectTooltip(editor, 'The guard is not on here yet.', 'guard-awaits-restart');

  const settings = join(scratch.config, 'settings.json');
  writeFileSync(settings, '{ "disableAllHooks": true }');
  await expectTooltip(editor, 'does not run while disableAllHooks', 'guard-hooks-off');
  await expectMessage(editor, INSTALL, 'does not run while disableAllHooks', 'guard-installed-hooks-off');

  rmSync(join(guardFolder(scratch.config), 'hooks/register.js'));
  writeFileSync(settings, '{}');
  await expectTooltip(editor, 'The guard is damaged. To repair it', 'guard-damaged');

  installGuard(scratch.config, packaged(scratch, '9.0.0'));
  rmSync(join(guardFolder(scratch.config), 'hooks/register.js'));
  await expectMessage(editor, INSTALL, 'damaged, and too new', 'guard-newer-damaged');
  await expectTooltip(editor, 'damaged, and too new', 'guard-newer-damaged-tooltip');
});

test('removal says where the held prompts are, and the last one still opens', async ({ scratch, openEditor }) => {
  const folder = install(scratch);
  writeWithFolders(join(folder, 'data/drafts/2027-01-01.txt'), 'Unsent');
  writeConversation(scratch, 'app', 50_000);
  const editor = await openEditor();
  const kept = join(scratch.config, 'context-gauge-kept');

  await expectMessage(editor, 'Context Gauge: Remove the Guard', `are kept in ${kept}`, 'guard-removed');
  expect(existsSync(folder)).toBe(false);
  await editor.runCommand('Context Gauge: Open the Last Held Prompt');
  await editor.page.locator('.view-line', { hasText: 'Unsent' }).waitFor();

  const target = linkAway(scratch, install(scratch));
  await expectMessage(editor, INSTALL, `through a link to ${target}`, 'guard-linked');
  await expectMessage(editor, 'Context Gauge: Remove the Guard', `${target} is left as it is`, 'guard-unlinked');
});

test("an editor leaves another's settings, and takes back its own", async ({ scratch, openEditor }) => {
  const others = { thresholdUsd: 2, language: 'ko', messages: { Send: '보내기' }, pastes: { sent: 5, lost: 1 } };
  install(scratch, others);
  const editor = await openEditor({ settings: { 'contextGauge.guardWaitSeconds': 600 } });
  await expect.poll(() => dataOf(scratch, 'settings.json')).toMatchObject({ ...others, waitSeconds: 600 });
  expect(dataOf(scratch, 'users.json').users).toEqual([join(editor.profile.folder, 'extensions')]);

  await editor.runCommand('Preferences: Open User Settings (JSON)');
  await editor.page.locator('.view-line').first().click();
  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.insertText('{}');
  await editor.page.keyboard.press('Control+S');

  await expect.poll(() => dataOf(scratch, 'settings.json')).toMatchObject({ ...others, waitSeconds: 120 });
});
