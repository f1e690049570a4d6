import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SavedTranscript } from '../support/gauge';
import { gate, pause, toolUse } from '../support/stand-in';
import { test } from './support/fixtures';

test('the status bar follows the real client through a prompt, parallel tools, /compact and /clear', async ({
  openEditor,
  api,
  scratch,
}) => {
  const editor = await openEditor();
  await editor.status.waitFor('no session');
  expect(await editor.status.tooltip()).toContain('does not exist yet');

  const terminal = await editor.startClaude(api, { args: ['--model', 'claude-opus-5-6'] });
  api.script({ usage: { input: 0, write1h: 99_990, output: 10 } });
  await terminal.submit('Hello');
  await editor.status.waitFor(/^100k 25% · warm (59|60)m/);

  const read = (name) =>
    toolUse('Read', { file_path: scratch.write(name, 'const total = price * count;\n'.repeat(400)) });
  const held = gate();
  api.script(
    { blocks: [read('a.ts'), pause(1000), read('b.ts')], usage: { input: 0, read: 99_990, write1h: 910, output: 100 } },
    { hold: held, usage: { input: 0, read: 100_900, write1h: 11_090, output: 10 } },
  );
  await terminal.submit('Read both');
  await api.waitForRequest(3);
  // Each file is 400 numbered lines of about 13 tokens.
  await editor.status.waitFor(/^~1(09|1[0-4])k/);
  const tooltip = await editor.status.tooltip();
  expect(tooltip).toContain('101,000 exact');
  expect(tooltip).toMatch(
    /before auto-compaction at 367k[\s\S]*Send after expiry[\s\S]*Switch to Sonnet 5.6[\s\S]*\/clear/,
  );
  await editor.status.hover();
  await editor.screenshot('gauge/tooltip');
  await editor.status.unhover();
  held.open();
  await editor.status.waitFor(/^112k 28%/);

  await terminal.submit('/compact');
  await terminal.waitFor('Compacted');
  await editor.status.waitFor(/^~\d\d(\.\d)?k/);
  api.script({ usage: { input: 0, write1h: 29_990, output: 10 } });
  await terminal.submit('Go on');
  await editor.status.waitFor(/^30k 8%/);

  await terminal.submit('/clear');
  await editor.status.waitFor('new conversation');
  api.script({ usage: { input: 0, write1h: 19_990, output: 10 } });
  await terminal.submit('Start again');
  await editor.status.waitFor(/^20k 5%/);

  const second = await editor.startClaude(api, { args: ['--model', 'claude-opus-5-6'] });
  api.script({ usage: { input: 0, write1h: 39_990, output: 10 } });
  await second.submit('Another task');
  await editor.status.waitFor(/^40k/);
  await terminal.focus();
  await editor.status.waitFor(/^20k/);
});

test('conversations can be pinned, settings apply live, and transcript text stays text', async ({
  openEditor,
  scratch,
}) => {
  const [first, second] = [scratch.workspace, scratch.folder('내 앱.v2')];
  const hostile = '[x](command:workbench.action.quit) <b>$(zap)</b> https://example.com';
  const older = new SavedTranscript(scratch.config, { name: 'older', cwd: first, now: Date.now() - 7_300_000 });
  older.turn(50_000).title(hostile).save();
  const editor = await openEditor({ folders: [first, second] });
  await editor.status.waitFor('50k 5% · cold $0.40');
  const tooltip = await editor.status.hover();
  expect((await tooltip.innerText()).replaceAll('\u2060', '')).toContain(hostile);
  expect((await tooltip.locator('a').allInnerTexts()).join()).not.toMatch(/x|example/);
  await editor.status.unhover();

  const newer = new SavedTranscript(scratch.config, { name: 'newer', cwd: second, model: 'house-model' });
  newer.turn(20_000).title('로그인 고치기').save();
  await editor.status.waitFor(/^20k · warm \d+m · price unknown/);
  editor.setSettings({
    'contextGauge.models': { 'house-model': { input: 1, output: 2, cacheRead: 0.1, window: 100_000 } },
  });
  await editor.status.waitFor(/^20k 20% · warm \d+m$/);
  editor.setSettings({ 'contextGauge.models': { 'house-model': { input: 'free' } } });
  await editor.notifications.waitFor(/contextGauge.models is invalid.*house-model.input/);
  await editor.status.waitFor('price unknown');
  await editor.notifications.clear();

  await editor.runCommand('contextGauge.pickSession');
  await expect
    .poll(() => editor.quickPick.items())
    .toEqual([
      expect.stringContaining('Follow'),
      expect.stringMatching(/로그인 고치기[\s\S]*20k · warm/),
      expect.stringContaining('50k 5% · cold'),
    ]);
  await editor.screenshot('gauge/picker');
  await editor.quickPick.pick('50k');
  await editor.status.waitFor('50k');
  appendFileSync(older.path, '{"secret words\n');
  await expect.poll(() => editor.status.tooltip()).toMatch(/pinned[\s\S]*Unreadable lines skipped: 1/);
  const logs = join(editor.profile.folder, 'data/logs');
  const logName = readdirSync(logs, { recursive: true }).find((name) => name.endsWith('Context Gauge.log'));
  await expect.poll(() => readFileSync(join(logs, logName), 'utf8')).toContain('Unreadable lines skipped: 1');
  expect(readFileSync(join(logs, logName), 'utf8')).not.toContain('secret');

  rmSync(older.path);
  await editor.status.waitFor('20k');
  editor.setSettings({ 'contextGauge.configFolder': scratch.folder('empty') });
  await editor.status.waitFor('no session');
});
