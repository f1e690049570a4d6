import { expect, test } from 'vitest';
import { VIEWS } from '../../../src/core/dashboard/views';
import { formatTokens, formatUsd } from '../../../src/core/format';
import { Dashboard } from '../support/dashboard';
import { closeDocument, dashboard, demo, editor, json } from './shared';

async function takeTurn() {
  const shown = () => formatTokens(json('status').context.tokens);
  // A turn that leaves the rounded figure as it was would not show.
  for (const before = shown(); shown() === before; ) {
    demo.live.run(demo.live.turn(1));
    demo.live.save(demo.config);
  }
  await editor.status.waitFor(shown());
}

test('a hidden dashboard does no work and keeps its state, and catches up when shown', async () => {
  await dashboard.show('timeline');
  await dashboard.button('Zoom in').click();
  const requests = await dashboard.rows('Requests');
  await editor.runCommand('File: New Untitled Text File');
  await takeTurn();

  const messages = await dashboard.countMessages();
  // Whatever the first turn sent to the page has arrived when the second shows in the status bar.
  await takeTurn();
  await takeTurn();
  expect(await messages()).toBe(0);

  await closeDocument();
  const slider = dashboard.frame.getByRole('slider');
  const count = () => String(json('explain').health.requests);
  await expect.poll(() => slider.getAttribute('aria-valuemax')).toBe(count());
  expect(await dashboard.rows('Requests')).toEqual(requests);

  await takeTurn();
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
