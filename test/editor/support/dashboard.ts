import axe from 'axe-core';
import type { Frame, Locator } from 'playwright-core';
import { until } from '../../support/wait';
import type { Workbench } from './workbench';

/** The dashboard in an editor tab or in the sidebar. */
export class Dashboard {
  constructor(readonly frame: Frame) {}

  static async open(window: Workbench) {
    await window.status.click();
    await window.status.unhover();
    return Dashboard.find(window, 'editor');
  }

  static async openSidebar(window: Workbench) {
    await window.runCommand('contextGauge.sidebar.focus');
    return Dashboard.find(window, 'sidebar');
  }

  static async find(window: Workbench, place: 'editor' | 'sidebar') {
    return new Dashboard(await window.webview(`body[data-place=${place}] [role=tablist]`));
  }

  async show(view: string) {
    await this.frame.locator(`#tab-${view}`).click();
    await this.settled(view);
  }

  /** Waits until a view is on show and has its figures. */
  async settled(view: string) {
    await this.frame.locator(`[data-view=${view}]`).waitFor();
    await until(`the ${view} view to load`, async () => (await this.frame.locator('.loading:visible').count()) === 0);
  }

  title() {
    return this.frame.locator('h1').innerText();
  }

  text() {
    return this.frame.locator('#dashboard').innerText();
  }

  button(name: string) {
    return this.frame.getByRole('button', { name, exact: true });
  }

  async enter(label: string, value: string) {
    await this.frame.getByLabel(label).fill(value);
    await this.frame.getByLabel(label).press('Enter');
  }

  stat(label: string) {
    return this.frame.locator(`[data-stat="${label}"] .stat-value`).innerText();
  }

  table(label: string): Locator {
    return this.frame.locator(`table[aria-label="${label}"]`);
  }

  /** Each row's cells by their headings, the total last. */
  rows(label: string): Promise<Record<string, string>[]> {
    return this.table(label).evaluate((table: HTMLTableElement) => {
      const [headings, ...rows] = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent));
      return rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [headings[index], cell])));
    });
  }

  /** Returns what gives the number of messages that the host has sent from now on. */
  async countMessages() {
    await this.frame.evaluate(`window.messages = 0; addEventListener('message', () => window.messages++)`);
    return () => this.frame.evaluate<number>('window.messages');
  }

  /** Every finding of axe-core, serious or not. */
  async axe() {
    await this.frame.evaluate(`if (!window.axe) { ${axe.source} }`);
    const { violations } = (await this.frame.evaluate('axe.run(document)')) as axe.AxeResults;
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`),
    );
  }

  /** How many pixels of the page lie beyond its right edge. */
  overflow() {
    return this.frame.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  }
}
