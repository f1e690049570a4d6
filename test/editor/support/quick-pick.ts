import type { Locator, Page } from 'playwright-core';
import { until } from '../../support/wait';
import { plain } from './status-item';

/** The quick pick at the top of the window, which is also the command palette. */
export class QuickPick {
  readonly locator: Locator;
  private readonly rows: Locator;

  constructor(private readonly page: Page) {
    this.locator = page.locator('.quick-input-widget');
    this.rows = this.locator.locator('.monaco-list-row');
  }

  /** The text of each row in view: its label, description and detail. */
  async items() {
    await this.rows.first().waitFor();
    return (await this.rows.allInnerTexts()).map(plain);
  }

  type(text: string) {
    return this.locator.locator('.quick-input-box input').fill(text);
  }

  pick(text: string | RegExp) {
    return this.rows.filter({ hasText: text }).first().click();
  }

  /** Fills an input box and accepts it. */
  async enter(text: string) {
    await this.type(text);
    await this.page.keyboard.press('Enter');
  }

  async dismiss() {
    await this.page.keyboard.press('Escape');
    await this.locator.waitFor({ state: 'hidden' });
  }

  async runCommand(command: string) {
    const isId = /^\w+(\.[\w-]+)+$/.test(command);
    // The palette lists a command whose id is typed in full, but does not show that id.
    const row = isId ? this.rows.filter({ hasNotText: 'No matching' }) : this.rows.filter({ hasText: command });
    // The palette closes when something else takes the focus, as a terminal or a webview does once it has loaded.
    await until(`the command "${command}" in the palette`, async () => {
      try {
        await this.page.keyboard.press('F1');
        await this.locator.locator('.quick-input-box input').fill(`>${command}`, { timeout: 3000 });
        if (isId) await this.rows.nth(3).waitFor({ state: 'detached', timeout: 3000 });
        await row.first().click({ timeout: 5000 });
        return true;
      } catch {
        return false;
      }
    });
  }
}
