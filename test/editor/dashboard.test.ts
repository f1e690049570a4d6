import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { VIEWS } from '../../src/core/dashboard/views';
import { formatCount, formatSignedUsd, formatTokens, formatUsd } from '../../src/core/format';
import { writeDemo } from '../demo/demo';
import { runCli } from '../support/gauge';
import { createScratch, writeWithFolders } from '../support/scratch';
import { Dashboard } from './support/dashboard';
import { type Editor, launchEditor } from './support/launch';

// One editor on the generated demo serves every test. Each figure is compared with the command line's.
const scratch = createScratch();
const demo = writeDemo(scratch);
const cli = (...args) => runCli(scratch, args, { cwd: demo.workspace });
const json = (...args) => cli(...args, '--json').json();
const column = (rows, heading) => rows.map((row) => row[heading]);
let editor: Editor;
let dashboard: Dashboard;

beforeAll(async () => {
  editor = await launchEditor(scratch, { folders: [demo.workspace] });
  await editor.runCommand('notifications.toggleDoNotDisturbMode');
  dashboard = await Dashboard.open(editor);
});

afterAll(async () => {
  await editor?.close();
  scratch.dispose();
});

async function closeDocument() {
  await editor.page.locator('.editor-group-container.active .tab.active').click({ button: 'middle' });
  await expect.poll(() => editor.activeTab()).toBe('Context Gauge');
}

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

  await dashboard.button('Compact').click();
  await expect.poll(() => editor.readClipboard()).toContain('/compact');
});

test('the paste box prices long text and a pasted image', async () => {
  const box = dashboard.frame.getByRole('textbox', { name: 'Price a paste' });
  await editor.writeClipboard('The quick brown fox jumps over the lazy dog.\n'.repeat(20_000));
  await box.press('Control+V');
  await expect.poll(() => dashboard.text()).toContain('Pasted text, 900,000 characters');
  await expect.poll(() => dashboard.text()).toContain('It may set off auto-compaction.');
  await dashboard.button('Clear').click();

  const picture = await editor.page.screenshot({ clip: { x: 0, y: 0, width: 1120, height: 840 } });
  await editor.writeClipboard(picture);
  await box.press('Control+V');
  const [{ tokens }] = json('estimate', writeWithFolders(join(scratch.root, 'shot.png'), picture));
  expect(tokens).toBe(40 * 30);
  await expect.poll(() => dashboard.stat('Adds')).toBe(`~${formatTokens(tokens)} tokens`);
  // Written to the 1-hour cache at twice Opus 5.6's $4 a million.
  expect(await dashboard.stat('To send')).toBe(formatSignedUsd(tokens * 8e-6));
  await dashboard.button('Clear').click();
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

test('Cost gives the breakdown and the misses', async () => {
  const { breakdown, misses } = json('explain');
  await dashboard.show('cost');
  const kinds = breakdown.byKind.filter(({ tokens }) => tokens);
  expect((await dashboard.rows('Cost by kind of token')).map((row) => [row.Tokens, row.Cost])).toEqual(
    kinds.map(({ tokens, usd }) => [formatCount(tokens), formatUsd(usd)]),
  );
  const costs = (rows) => rows.map(({ usd }) => formatUsd(usd));
  expect(column(await dashboard.rows('By model'), 'Cost')).toEqual(costs(breakdown.byModel));
  expect(column(await dashboard.rows('Main conversation and subagents'), 'Cost')).toEqual(costs(breakdown.bySource));
  expect(misses.length).toBeGreaterThan(1);
  expect((await dashboard.rows('Cache misses')).map((row) => [row['Tokens rewritten'], row['Extra cost']])).toEqual(
    misses.reverse().map(({ tokens, extraUsd }) => [formatCount(tokens), formatUsd(extraUsd)]),
  );
});

test('Context leads from category to tool to item, and to its file', async () => {
  const { categories, heaviest } = json('explain').composition;
  const weights = (parts) => parts.map(({ tokens, carriedUsd }) => [formatCount(tokens), formatUsd(carriedUsd)]);
  const shown = async (table) => (await dashboard.rows(table)).map((row) => [row.Tokens, row['Carrying cost']]);
  await dashboard.show('context');
  expect(await shown('Parts of the context')).toEqual(weights(categories));
  await dashboard.button('Tool results').click();
  expect(await shown('Parts of the context')).toEqual(weights(categories[0].groups));
  await dashboard.frame
    .locator('.tile.top')
    .first()
    .click({ position: { x: 5, y: 8 } });
  expect(await dashboard.text()).toContain(`Read · ${formatCount(categories[0].groups[0].tokens)} tokens`);
  await dashboard.button('Everything ›').click();

  await dashboard.button('Carrying cost').click();
  expect(await shown('Heaviest items')).toEqual(
    weights(heaviest.sort((a, b) => b.carriedUsd - a.carriedUsd).slice(0, 10)),
  );
  const file = dashboard.table('Heaviest files').getByRole('button').first();
  const name = (await file.innerText()).split('/').at(-1);
  await file.click();
  await expect.poll(() => editor.activeTab()).toBe(name);
  await closeDocument();
});

test('Subagents gives each the figures of its own file', async () => {
  await dashboard.show('subagents');
  const folder = join(demo.transcript.replace(/\.jsonl$/, ''), 'subagents');
  const files = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  const expected = files.map((name) => {
    const { context, cost, next } = json('status', join(folder, name));
    return [formatTokens(context.tokens), formatUsd(cost.usd), 'Cold', formatUsd(next.usd)];
  });
  const rows = (await dashboard.rows('Subagents')).map((row) => [row.Context, row.Cost, row.Cache, row['To wake']]);
  expect(rows.sort()).toEqual(expected.sort());
  await dashboard.table('Subagents').getByRole('button').first().click();
  await expect.poll(() => editor.page.locator('.editor-group-container.active').innerText()).toMatch(/"agentId"/);
  await closeDocument();
});

test('Savings ranks the findings and replays each rule', async () => {
  await dashboard.show('savings');
  const amounts = await dashboard.frame.locator('.findings .amount').allInnerTexts();
  expect(amounts.map((text) => text.trim())).toEqual(json('explain').findings.map(({ usd }) => formatUsd(usd)));
  for (const [rule, field, option, value] of [
    ['Compact earlier', 'Compact at (tokens)', '--compact-at', '120000'],
    ['Clear old results', 'Results to keep', '--keep', '7'],
    ['Cap tool output', 'Each result (characters)', '--cap-result', '4000'],
  ]) {
    await dashboard.button(rule).click();
    await dashboard.enter(field, value);
    await expect.poll(() => dashboard.stat('Cost')).toBe(formatUsd(json('explain', option, value).whatIf[0].usd));
  }
  expect(await dashboard.text()).toContain('Set bashOutputMaxChars to 4000.');
});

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

test('a hidden dashboard does no work and keeps its state, and catches up when shown', async () => {
  await dashboard.show('timeline');
  await dashboard.button('Zoom in').click();
  const requests = await dashboard.rows('Requests');
  await editor.runCommand('File: New Untitled Text File');
  await expect.poll(() => dashboard.messagesWithin(1500)).toBe(0);

  const counting = dashboard.messagesWithin(5000);
  demo.live.run(demo.live.turn(2));
  demo.live.save(demo.config);
  await editor.status.waitFor(formatTokens(json('status').context.tokens));
  expect(await counting).toBe(0);

  await closeDocument();
  const slider = dashboard.frame.getByRole('slider');
  const count = () => String(json('explain').health.requests);
  await expect.poll(() => slider.getAttribute('aria-valuemax')).toBe(count());
  expect(await dashboard.rows('Requests')).toEqual(requests);

  demo.live.run(demo.live.turn(1));
  demo.live.save(demo.config);
  await expect.poll(() => slider.getAttribute('aria-valuemax')).toBe(count());
});

test('every view fits the sidebar and passes axe, in each theme', async () => {
  const sidebar = await Dashboard.openSidebar(editor);
  expect(await sidebar.frame.evaluate('innerWidth')).toBeLessThanOrEqual(300);
  for (const theme of ['light', 'highContrast', 'dark'] as const) {
    await editor.setTheme(theme);
    for (const view of VIEWS) {
      for (const page of theme === 'dark' ? [dashboard, sidebar] : [dashboard]) {
        await page.show(view);
        expect({ theme, view, overflow: await page.overflow(), findings: await page.axe() }).toEqual({
          theme,
          view,
          overflow: 0,
          findings: [],
        });
      }
    }
  }
});

test('the tabs work by keyboard, and the dashboard comes back after a reload', async () => {
  await dashboard.show('now');
  await editor.page.keyboard.press('ArrowRight');
  await editor.page.keyboard.press('ArrowRight');
  await dashboard.settled('cost');
  // The editor saves a page's state about once a second.
  await dashboard.messagesWithin(2000);
  await editor.reload();
  dashboard = await Dashboard.find(editor, 'editor');
  await dashboard.settled('cost');
  expect(await dashboard.text()).toContain(formatUsd(json('status').cost.usd));
});
