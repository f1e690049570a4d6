import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect } from 'vitest';
import { writeWithFolders } from '../support/scratch';
import { until } from '../support/wait';
import { writeConversation } from './support/conversations';
import { test } from './support/fixtures';
import { installExtension } from './support/server';

/** Has the official extension's id, starts a process as it does, and writes down the links that it is given. */
function standInPanel(folder) {
  const manifest = { publisher: 'anthropic', name: 'claude-code', version: '2.1.358', engines: { vscode: '^1.99.0' } };
  const main = `exports.activate = () => {
    const note = (name, text) => require('fs').writeFileSync(${JSON.stringify(folder)} + '/' + name, text);
    require('vscode').window.registerUriHandler({ handleUri: (uri) => note('link', uri.path + '?' + uri.query) });
    note('pid', String(require('child_process').spawn('cat').pid));
  };`;
  const files = {
    'package.json': strToU8(JSON.stringify({ ...manifest, main: 'main.js', activationEvents: ['onStartupFinished'] })),
    'main.js': strToU8(main),
  };
  return writeWithFolders(join(folder, 'panel.vsix'), zipSync({ extension: files }));
}

test('a conversation in the panel gets its command by the documented link', async ({ openEditor, scratch }) => {
  const folder = scratch.folder('panel');
  const noted = (name) => existsSync(join(folder, name)) && readFileSync(join(folder, name), 'utf8');
  const settings = { 'extensions.confirmedUriHandlerExtensionIds': ['anthropic.claude-code'] };
  const editor = await openEditor({ settings });
  installExtension(editor.profile, standInPanel(folder));
  const pid = Number(await until('the panel to start', () => noted('pid')));
  const conversation = writeConversation(scratch, 'panel', 570_000);

  conversation.announce(pid, { entrypoint: 'claude-vscode', status: 'busy' });
  await editor.notifications.click('Compact');
  await editor.notifications.waitFor('Claude Code is busy.');
  expect(noted('link')).toBe(false);

  conversation.announce(pid, { entrypoint: 'claude-vscode' });
  await editor.runCommand('contextGauge.showAdvice');
  await editor.quickPick.items();
  await editor.screenshot('advice/pick');
  await editor.quickPick.pick('Compacting pays back');
  await expect.poll(() => noted('link')).toMatch(/^\/open\?session=session-panel&prompt=(\/|%2F)compact/);
  await editor.notifications.waitFor("/compact was passed to Claude Code's panel");
});
