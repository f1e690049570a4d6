import { expect, test } from 'vitest';
import { VIEWS } from '../../../src/core/dashboard/views';
import { formatTokens, formatUsd } from '../../../src/core/format';
import { Dashboard } from '../support/dashboard';
import { closeDocument, dashboard, demo, editor, json } from './shared';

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
  await editor.reload();
  const restored = await Dashboard.find(editor, 'editor');
  await restored.show('cost');
  expect(await restored.text()).toContain(formatUsd(json('status').cost.usd));
});
