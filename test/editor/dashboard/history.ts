import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatCount, formatUsd } from '../../../src/core/format';
import { cli, dashboard, editor, json, scratch } from './shared';

test('History equals the report by every grouping, and exports it', async () => {
  await dashboard.show('history');
  await dashboard.frame.getByLabel('Period').selectOption('All time');
  const groupings = { day: 'Day', block: '5-hour block', project: 'Project', model: 'Model', session: 'Conversation' };
  for (const [by, name] of Object.entries(groupings)) {
    const { rows, totals } = json('report', '--by', by);
    const expected = [...(by === 'project' || by === 'model' ? rows : rows.reverse()).slice(0, 15), totals];
    await dashboard.button(name).click();
    await expect
      .poll(async () => (await dashboard.rows('History')).map((row) => [name in row, row.Requests, row.Cost]))
      .toEqual(expected.map(({ requests, usd }) => [true, formatCount(requests), formatUsd(usd)]));
  }
  const { inputTokens, cacheReadTokens, cacheWriteTokens } = json('report').totals;
  const ratio = cacheReadTokens / (inputTokens + cacheReadTokens + cacheWriteTokens);
  expect(await dashboard.stat('Read from the cache')).toBe(`${Math.round(ratio * 100)}%`);

  for (const format of ['csv', 'json']) {
    const path = join(scratch.root, `export.${format}`);
    await dashboard.button(`Export ${format.toUpperCase()}`).click();
    await editor.quickPick.items();
    // The dialog ignores Enter until it has listed the folder.
    await editor.quickPick.type(path);
    await editor.quickPick.locator.getByText('Demo billing').waitFor();
    await editor.page.keyboard.press('Enter');
    const expected = cli('report', '--by', 'session', `--${format}`).stdout;
    await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toBe(expected);
  }
});

test('a past conversation opens in the other views', async () => {
  const { path } = json('report', '--by', 'session').rows.at(-3);
  await dashboard.table('History').getByRole('button').nth(2).click();
  await dashboard.settled('now');
  await expect.poll(() => dashboard.stat('Session cost')).toBe(formatUsd(json('status', path).cost.usd));
  expect(await dashboard.stat('Cache')).toBe('Cold');
  await dashboard.show('context');
  expect(await dashboard.text()).toContain(
    `Everything · ${formatCount(json('explain', path).composition.tokens)} tokens`,
  );
  await dashboard.button('Back to the current conversation').click();
  await expect
    .poll(() => dashboard.text())
    .toContain(`Everything · ${formatCount(json('explain').composition.tokens)}`);
});

test('Explain my usage compares typed percentages, and copies a summary that names nothing', async () => {
  const blocks = json('report', '--by', 'block')
    .rows.slice(0, -2)
    .sort((a, b) => b.usd - a.usd);
  await dashboard.show('explain');
  for (const [block, percent] of [
    [blocks[1], 10],
    [blocks[0], 90],
  ]) {
    await dashboard.frame.getByRole('combobox').selectOption(String(Date.parse(block.start)));
    await expect.poll(() => dashboard.text()).toContain(`usage from ${block.start.slice(0, 16).replace('T', ' ')}`);
    await dashboard.enter('5-hour limit you saw (%)', String(percent));
    const said = `${percent}% of the 5-hour limit went while this machine spent ${formatUsd(block.usd)}`;
    await expect.poll(() => dashboard.text()).toContain(said);
  }
  await dashboard.button('Copy Markdown').click();
  const expected = Math.round((10 / blocks[1].usd) * blocks[0].usd);
  await expect.poll(() => editor.readClipboard()).toContain(`predicts ${expected}%, so about ${90 - expected}%`);
  const markdown = await editor.readClipboard();
  expect(markdown).toMatch(new RegExp(`Total +\\| +${blocks[0].requests} \\|`));
  expect(markdown).not.toMatch(/Demo|storefront|billing|cg-|\.js/);
});
