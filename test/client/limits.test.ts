import { join } from 'node:path';
import { expect } from 'vitest';
import { readRecords } from '../support/client';
import { test } from '../support/client-fixtures';
import { runCli } from '../support/gauge';
import { writeWithFolders } from '../support/scratch';
import { until } from '../support/wait';

test.for([
  {},
  { model: 'claude-opus-4-6' },
  { autoCompactWindow: 250_000 },
  { autoCompactWindow: 250_000, modelSettings: { 'claude-opus-5-6': { autoCompactWindow: 600_000 } } },
  { autoCompactWindow: 250_000, env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '300000' } },
  { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '50000' } },
  { env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } },
  { env: { DISABLE_AUTO_COMPACT: '1' } },
  { autoCompactEnabled: false },
])("the auto-compact point equals the client's own, with %j", async (settings, { scratch, claude }) => {
  writeWithFolders(join(scratch.config, 'settings.json'), JSON.stringify({ model: 'claude-opus-5-6', ...settings }));
  const ours = runCli(scratch, ['status', (await claude.oneShot('Hello')).transcript, '--json']).json().context;

  const { transcript } = await claude.oneShot('/context');
  const { raw_max_tokens: window, categories } = readRecords(transcript).find(
    (record) => record.contextUsage,
  ).contextUsage;
  const buffer = categories.find(({ id }) => id === 'autocompact_buffer');
  expect(ours).toMatchObject({ compactWindow: window, compactAt: buffer ? window - buffer.tokens : null });
});

test.for([{}, { env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '60' } }])(
  'the client compacts just past our point and not before, with %j',
  async (settings, { scratch, claude, api }) => {
    writeWithFolders(join(scratch.config, 'settings.json'), JSON.stringify({ model: 'claude-opus-5-6', ...settings }));
    const panel = claude.panel();
    await panel.prompt('Hello');
    const transcript = await panel.transcript();
    const status = () => runCli(scratch, ['status', transcript, '--json']).json();
    const { compactAt } = await until('the reply on record', () => status().cost.requests && status().context);

    api.script({ usage: { read: compactAt - 2000 } }, { usage: { read: compactAt + 1000 } });
    await panel.prompt('Grow');
    await panel.prompt('Just under');
    expect(api.requests('compaction')).toHaveLength(0);
    await panel.prompt('Just over');
    expect(api.requests('compaction')).toHaveLength(1);
  },
);
