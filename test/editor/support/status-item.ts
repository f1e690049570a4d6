import type { Locator, Page } from 'playwright-core';
import { until, untilText } from '../../support/wait';

/** The editor pads its text with non-breaking spaces. */
export const plain = (text: string) => text.replaceAll('\u00a0', ' ').trim();

export class StatusItem {
  readonly locator: Locator;

  constructor(
    private readonly page: Page,
    id: string,
  ) {
    this.locator = page.locator(`[id="${id}"]`);
  }

  async text() {
    return plain(await this.locator.innerText());
  }

  waitFor(expected: string | RegExp) {
    return untilText(() => this.text(), expected);
  }

  async background() {
    const classes = (await this.locator.getAttribute('class')) ?? '';
    return classes.match(/\b(warning|error)-kind\b/)?.[1] ?? 'none';
  }

  click() {
    return this.locator.click();
  }

  /** Opens the tooltip and leaves it open, for a screenshot or a click on one of its links. */
  async hover() {
    const tooltip = this.page.locator('.monaco-hover.workbench-hover:visible');
    // An item that changes under the pointer can lose its tooltip, so point at it again until one shows.
    await until('the tooltip', async () => {
      await this.unhover();
      await this.locator.hover();
      return tooltip.waitFor({ timeout: 3000 }).then(
        () => true,
        () => false,
      );
    });
    return tooltip;
  }

  /** The tooltip's text. It is closed again, since it would cover the notifications. */
  async tooltip() {
    const text = await (await this.hover()).innerText();
    await this.unhover();
    return plain(text);
  }

  async unhover() {
    await this.page.mouse.move(0, 0);
    await this.page.locator('.monaco-hover.workbench-hover:visible').waitFor({ state: 'hidden' });
  }
}
