import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatCount, formatSignedUsd, formatTokens, formatUsd } from '../../../src/core/format';
import { writeWithFolders } from '../../support/scratch';
import { cli, closeDocument, column, dashboard, demo, editor, json, scratch } from './shared';

test('Now shows the gauge, the costs, the advice and the price list', async () => {
  const { context, cost, next, priceList } = json('status');
  await dashboard.show('now');
  expect(await dashboard.title()).toBe('Demo: Rebuild the checkout');
  const text = await dashboard.text();
  expect(text).toContain(`${formatTokens(context.tokens)} of 400k tokens`);
  expect(text).toContain(`Exact ${formatCount(context.exact)}`);
  expect(text).toContain(`Auto-compacts at ${formatTokens(context.compactAt)}`);
  expect(await dashboard.stat('Cache')).toMatch(/^Warm · 5\dm$/);
  expect(await dashboard.stat('Session cost')).toBe(formatUsd(cost.usd));
  expect(await dashboard.stat('Next request')).toBe(formatUsd(next.usd));
  expect(await dashboard.stat('Burn rate')).toBe(`${formatUsd(json('explain').burnRate.usdPerHour)}/h`);
  expect(column(await dashboard.rows('Price list'), 'Now')).toEqual(priceList.map(({ usd }) => formatUsd(usd)));

  const readings = [{ at: Date.now(), kind: 'seven_day', percentUsed: 41.6, resetsAt: Date.now() + 86_400_000 }];
  writeWithFolders(join(demo.config, 'skills/context-gauge/data/plan.json'), JSON.stringify({ format: 1, readings }));
  expect(await dashboard.stat('Weekly limit')).toBe('41%');

  await dashboard.button('Compact').click();
  await expect.poll(() => editor.readClipboard()).toContain('/compact');
});

test('the paste box prices long text and a pasted image', async () => {
  const box = dashboard.frame.getByRole('textbox', { name: 'Price a paste' });
  await editor.writeClipboard('The quick brown fox jumps over the lazy dog.\n'.repeat(20_000));
  await box.press('Control+V');
  await expect.poll(() => dashboard.text()).toContain('Pasted text, 900,000 characters');
  await expect.poll(() => dashboard.text()).toContain('It may set off auto-compaction.');
  await dashboard.button('Empty the box').click();

  const picture = await editor.page.screenshot({ clip: { x: 0, y: 0, width: 1120, height: 840 } });
  await editor.writeClipboard(picture);
  await box.press('Control+V');
  const [{ tokens }] = json('estimate', writeWithFolders(join(scratch.root, 'shot.png'), picture));
  expect(tokens).toBe(40 * 30);
  await expect.poll(() => dashboard.stat('Adds')).toBe(`~${formatTokens(tokens)} tokens`);
  // Written to the 1-hour cache at twice Opus 5.6's $4 a million.
  expect(await dashboard.stat('To send')).toBe(formatSignedUsd(tokens * 8e-6));
  await dashboard.button('Empty the box').click();
});

test('Timeline lists every request, zooms, and opens a line read-only by pointer and keyboard', async () => {
  const sizes = cli('backtest', demo.transcript, '--json')
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const transcript = readFileSync(demo.transcript, 'utf8');
  const main = sizes.filter(({ id }) => transcript.includes(`"${id}"`));
  await dashboard.show('timeline');
  const latest = main.slice(-25).reverse();
  expect(column(await dashboard.rows('Requests'), 'Context')).toEqual(latest.map(({ actual }) => formatCount(actual)));

  const slider = dashboard.frame.getByRole('slider');
  expect(await slider.getAttribute('aria-valuemax')).toBe(String(main.length));
  const area = await dashboard.frame.locator('.u-over').first().boundingBox();
  const pointAt = (share) => editor.page.mouse.move(area.x + area.width * share, area.y + 100, { steps: 3 });
  await pointAt(34.5 / main.length);
  await expect.poll(() => dashboard.frame.locator('.tip').innerText()).toMatch(/Prompt: .+[\s\S]*Tool results/);
  await editor.page.mouse.down();
  await pointAt(49.5 / main.length);
  await editor.page.mouse.up();
  await expect.poll(() => dashboard.text()).toContain('Requests 35 to 50');
  expect(await editor.activeTab()).toBe('Context Gauge');

  await pointAt(0.001);
  await editor.page.mouse.down();
  await editor.page.mouse.up();
  const { Line: line } = (await dashboard.rows('Requests')).at(-1);
  await expect.poll(() => editor.activeTab()).toBe(`line ${line}.json`);
  const shown = editor.page.locator('.editor-group-container.active .view-lines');
  await expect.poll(() => shown.innerText()).toContain(JSON.parse(transcript.split('\n')[line - 1]).uuid);
  await editor.page.keyboard.type('edit');
  await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
  await editor.page.keyboard.press('Escape');
  expect(readFileSync(demo.transcript, 'utf8')).toBe(transcript);
  await closeDocument();

  await dashboard.button('Show all').click();
  for (const key of ['Home', 'ArrowRight', '+']) await slider.press(key);
  expect(await slider.getAttribute('aria-valuetext')).toContain(`Request 2 · ${formatTokens(main[1].actual)} tokens`);
  expect(await dashboard.button('Zoom out').getAttribute('aria-disabled')).toBe('false');
  await slider.press('Enter');
  await expect.poll(() => editor.activeTab()).toMatch(/^line \d\.json$/);
  await closeDocument();
  await dashboard.button('Show all').click();
});
