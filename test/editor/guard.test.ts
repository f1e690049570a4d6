import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { guardFolder } from '../../src/sessions/guard/folder';
import { install, LONG_TEXT, OPUS, pick, scriptLarge, standInPlan } from '../client/guard/support';
import { connect } from './support/browser';
import { test } from './support/fixtures';
import { startServer, uninstallExtension } from './support/server';

const savedSettings = (scratch) =>
  JSON.parse(readFileSync(join(guardFolder(scratch.config), 'data/settings.json'), 'utf8'));

test('the guard is installed, shows live facts, holds a paste, and is removed', async ({
  api,
  scratch,
  openEditor,
}) => {
  const editor = await openEditor({
    settings: { 'contextGauge.warnAboveUsd': 0.75, 'contextGauge.guardWaitSeconds': 600 },
    // Room for the question, whatever the fonts.
    viewport: { width: 1400, height: 1500 },
    workspaceSettings: { 'contextGauge.warnAboveUsd': 99, 'contextGauge.models': { 'claude-opus-5': { input: 0 } } },
  });
  await editor.status.waitFor('no session');
  expect(existsSync(scratch.config)).toBe(false);

  await editor.runCommand('Context Gauge: Install the Guard');
  await editor.notifications.waitFor('The guard is installed.');
  expect(savedSettings(scratch)).toMatchObject({ thresholdUsd: 0.75, waitSeconds: 600, models: {}, language: 'en' });
  editor.setSettings({ 'contextGauge.models': undefined });
  await editor.notifications.clear();

  standInPlan(scratch)(23, 41);
  scriptLarge(api);
  const terminal = await editor.startClaude(api, { ...OPUS, env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '600000' } });
  await terminal.submit('Hello');
  await terminal.waitFor('OK.');
  await terminal.submit('Read the whole project');
  await editor.status.waitFor(/300k 50%.* 5h 23% · week 41%/);
  const tooltip = await (await editor.status.hover()).innerText();
  await editor.screenshot('guard-tooltip');
  await editor.status.unhover();
  expect(tooltip).toMatch(/reported by the running client/);
  expect(tooltip.replaceAll('\u00a0', ' ')).toMatch(/5-hour limit: 23% used, resets in 2h\..*The guard is on/s);

  await terminal.paste(LONG_TEXT);
  await terminal.waitFor('Pasted text');
  await terminal.submit('Why?');
  await terminal.waitFor('Keep editing');
  await editor.screenshot('guard-hold');
  await pick(terminal, 'Keep editing');
  await editor.runCommand('Context Gauge: Open the Last Held Prompt');
  await editor.page
    .locator('.view-line', { hasText: /connection\sreset/ })
    .first()
    .waitFor();
  expect(api.requests().length).toBe(2);

  await editor.runCommand('Context Gauge: Remove the Guard');
  await editor.notifications.waitFor('The guard is removed.');
  await expect.poll(() => editor.status.text()).not.toContain('5h');
  expect(existsSync(guardFolder(scratch.config))).toBe(false);
});

test('a click on Compact compacts the real client, and the gauge drops', async ({ api, scratch, openEditor }) => {
  const folder = install(scratch);
  const code = readFileSync(join(folder, 'hooks/register.js'), 'utf8');
  writeFileSync(join(folder, 'hooks/register.js'), '// An older guard');
  const editor = await openEditor();
  await expect.poll(() => readFileSync(join(folder, 'hooks/register.js'), 'utf8') === code).toBe(true);
  api.script({ usage: { write1h: 20_000 } }, { usage: { read: 20_000, write1h: 550_000 } });
  const terminal = await editor.startClaude(api, OPUS);
  await terminal.submit('Hello');
  await terminal.waitFor('OK.');
  await terminal.submit('Read the whole project');
  await editor.status.waitFor('570k');
  await terminal.type('A draft');

  await editor.notifications.waitFor('Compact');
  expect(api.requests('compaction')).toEqual([]);
  await editor.notifications.click('Compact');

  await editor.notifications.waitFor('Compacted the conversation from 570k tokens.');
  await editor.status.waitFor(/^~\d\d(\.\d)?k/);
  await editor.screenshot('guard-compacted');
  expect(api.requests('compaction').length).toBe(1);
  expect(await terminal.screen()).toMatch(/Compacted[\s\S]*❯ A draft/);
});

test('uninstalling the extension removes the guard, also from a config folder of its settings', async ({
  scratch,
  openEditor,
}) => {
  const config = scratch.folder('other-config');
  const editor = await openEditor({ workspaceSettings: { 'contextGauge.configFolder': config } });
  await editor.runCommand('Context Gauge: Install the Guard');
  await editor.notifications.waitFor('The guard is installed.');
  expect(existsSync(guardFolder(config))).toBe(true);
  await editor.close();

  uninstallExtension(editor.profile);
  // The editor's next start marks the extension as obsolete, and the start after that runs its script.
  const isMarked = () => existsSync(join(editor.profile.folder, 'extensions/.obsolete'));
  for (const isDone of [isMarked, () => !existsSync(guardFolder(config))]) {
    const { server, context, close } = await connect(startServer(editor.profile), scratch.env, {});
    try {
      await (await context.newPage()).goto(server.url);
      await expect.poll(isDone).toBe(true);
    } finally {
      await close();
    }
  }
});
