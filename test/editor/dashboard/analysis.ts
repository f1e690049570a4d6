import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatCount, formatTokens, formatUsd } from '../../../src/core/format';
import { closeDocument, column, dashboard, demo, editor, json } from './shared';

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
