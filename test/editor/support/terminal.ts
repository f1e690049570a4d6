import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import {
  type ClientOptions,
  clientEnv,
  interactiveCommand,
  READY,
  type Sandbox,
  untilDrafted,
} from '../../support/client';
import type { Scratch } from '../../support/scratch';
import { isRunning, until, untilText } from '../../support/wait';
import type { QuickPick } from './quick-pick';

const opened = new WeakMap<Page, number>();
const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** A client outlives its terminal by a moment, and would write into a scratch folder that is being removed. */
export function untilClientsEnd(scratch: Scratch) {
  const ended = () => !readdirSync(scratch.folder('clients')).map(Number).some(isRunning);
  // Where nothing reaps orphans, an ended client still counts as running.
  return until('the clients to end', ended, 5000).catch(() => false);
}

/** An integrated terminal. Only the one in front can be read, so `focus()` it first when there are several. */
export class Terminal {
  private readonly locator: Locator;

  private constructor(
    private readonly page: Page,
    private readonly palette: QuickPick,
    private readonly number: number,
  ) {
    this.locator = page.locator(`.xterm[data-test-terminal="${number}"]`);
  }

  static async open(page: Page, palette: QuickPick) {
    const number = (opened.get(page) ?? 0) + 1;
    opened.set(page, number);
    await palette.runCommand('workbench.action.terminal.new');
    // Terminals look alike in the page, so each gets a mark.
    await page
      .locator('.terminal-wrapper.active .xterm:not([data-test-terminal])')
      .evaluate((element, mark) => element.setAttribute('data-test-terminal', mark), String(number));
    const terminal = new Terminal(page, palette, number);
    await terminal.waitFor('$');
    return terminal;
  }

  /** Types `claude` at the shell, as a user would. On this shell's PATH that is the sandboxed client. */
  async startClaude(sandbox: Sandbox, options: ClientOptions = {}) {
    const env = Object.entries(clientEnv(sandbox, options.env)).map(([name, value]) => `${name}=${value}`);
    const words = ['env', '-i', ...env, ...interactiveCommand(sandbox, options)].map(quote).join(' ');
    const script = [
      '#!/bin/sh',
      `touch ${quote(sandbox.scratch.folder('clients'))}/$$`,
      `cd ${quote(options.cwd ?? sandbox.scratch.workspace)} && exec ${words} "$@"`,
    ].join('\n');
    writeFileSync(join(sandbox.scratch.folder('bin'), 'claude'), script, { mode: 0o755 });
    await this.run('claude');
    await this.waitFor(READY);
  }

  /** Brings this terminal to the front, and gives it the keyboard. */
  async focus() {
    if (!(await this.locator.isVisible())) {
      await this.palette.runCommand('workbench.action.quickOpenTerm');
      await this.palette.pick(new RegExp(`^\\s*${this.number}: `));
    }
    await this.locator.locator('textarea').focus();
  }

  async screen() {
    const rows = await this.locator.locator('.xterm-rows > div').allTextContents();
    return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd()).join('\n');
  }

  /** Waits until the screen shows this, and returns the screen. */
  waitFor(expected: string | RegExp) {
    return untilText(() => this.screen(), expected);
  }

  async type(text: string) {
    await this.focus();
    await this.page.keyboard.type(text);
  }

  /** Keys by their Playwright names, such as `Enter` and `Control+C`. `Down` and `M-p` work as in tmux. */
  async press(...keys: string[]) {
    await this.focus();
    for (const key of keys) await this.page.keyboard.press({ Down: 'ArrowDown', 'M-p': 'Alt+p' }[key] ?? key);
  }

  /** A bracketed paste that leaves the clipboard alone. In Claude Code, the path of a PNG attaches that image. */
  async paste(text: string) {
    await this.focus();
    await this.locator.locator('textarea').evaluate((input, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    }, text);
  }

  /** A paste as a person makes it: from the clipboard, with the platform's keys. */
  pasteClipboard() {
    return this.press(process.platform === 'darwin' ? 'Meta+V' : 'Control+Shift+V');
  }

  /** The text in Claude Code's prompt box. */
  async prompt() {
    return /─\n❯(.*)\n─[^❯]*$/.exec(await this.screen())?.[1].trim();
  }

  /** Runs a line at the shell. */
  run(command: string) {
    return this.type(`${command}\n`);
  }

  /** Types one line at Claude Code's prompt and presses Enter. */
  async submit(line: string) {
    await this.type(line);
    await untilDrafted(() => this.screen(), line);
    await this.press('Enter');
  }
}
