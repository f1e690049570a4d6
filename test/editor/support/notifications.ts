import type { Locator, Page } from 'playwright-core';
import { until } from '../../support/wait';
import type { QuickPick } from './quick-pick';

/** The toasts in the corner of the window. VS Code hides one by itself after 10 to 15 seconds. */
export class Notifications {
  readonly locator: Locator;

  constructor(
    page: Page,
    private readonly palette: QuickPick,
  ) {
    this.locator = page.locator('.notifications-toasts.visible .notification-toast');
  }

  list() {
    return this.locator.evaluateAll((toasts) =>
      toasts.map((toast) => ({
        message: toast.querySelector('.notification-list-item-message')?.textContent ?? '',
        severity: toast.querySelector('.notification-list-item-icon')?.className.match(/info|warning|error/)?.[0],
        buttons: [...toast.querySelectorAll('.monaco-button')].map((button) => button.textContent),
        links: [...toast.querySelectorAll('.notification-list-item-message a')].map((link) => link.textContent),
      })),
    );
  }

  /** Waits for a toast with this in its message. */
  async waitFor(expected: string | RegExp) {
    let shown: Awaited<ReturnType<Notifications['list']>> = [];
    const matches = (text: string) => (typeof expected === 'string' ? text.includes(expected) : expected.test(text));
    return until(
      () => `a notification with ${expected} among ${JSON.stringify(shown)}`,
      async () => {
        shown = await this.list();
        return shown.find(({ message }) => matches(message));
      },
    );
  }

  /** Clicks a button, of the toast with `message` if several have one. */
  click(button: string | RegExp, message?: string | RegExp) {
    return this.locator.filter({ hasText: message }).getByRole('button', { name: button, exact: true }).click();
  }

  async clear() {
    await this.palette.runCommand('Notifications: Clear All Notifications');
    await this.locator.first().waitFor({ state: 'hidden' });
  }
}
