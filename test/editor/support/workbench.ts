import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Frame, Page } from 'playwright-core';
import { OUTPUT } from '../../support/build';
import type { ClientOptions } from '../../support/client';
import { type Scratch, writeWithFolders } from '../../support/scratch';
import type { StandIn } from '../../support/stand-in';
import { until } from '../../support/wait';
import { Notifications } from './notifications';
import { type Settings, THEMES } from './profile';
import { QuickPick } from './quick-pick';
import { StatusItem } from './status-item';
import { Terminal } from './terminal';

const THEME_CLASSES = { dark: 'vs-dark', light: 'vs', highContrast: 'hc-black', highContrastLight: 'hc-light' };

/** One window of the editor, as its user sees it. */
export class Workbench {
  readonly status: StatusItem;
  readonly notifications: Notifications;
  readonly quickPick: QuickPick;

  constructor(
    readonly page: Page,
    private readonly scratch: Scratch,
    private readonly settingsFile?: string,
  ) {
    this.status = new StatusItem(page, 'context-gauge.context-gauge.gauge');
    this.quickPick = new QuickPick(page);
    this.notifications = new Notifications(page, this.quickPick);
  }

  /** Waits until the extension has shown its status item. */
  ready() {
    return this.status.locator.waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Runs a command from the palette, by its title or its id. */
  runCommand(command: string) {
    return this.quickPick.runCommand(command);
  }

  /** Changes workspace settings on disk, which the editor picks up a moment later. `undefined` removes one. */
  setSettings(settings: Settings) {
    const file = this.settingsFile;
    if (!file) throw new Error('An empty window has no workspace settings.');
    const section = file.endsWith('.code-workspace') ? ['settings'] : [];
    let text = existsSync(file) ? readFileSync(file, 'utf8') : '{}';
    for (const [key, value] of Object.entries(settings))
      text = applyEdits(text, modify(text, [...section, key], value, {}));
    writeWithFolders(file, text);
  }

  async setTheme(theme: keyof typeof THEMES) {
    this.setSettings({ 'workbench.colorTheme': THEMES[theme] });
    await this.page.locator(`.monaco-workbench.${THEME_CLASSES[theme]}`).waitFor();
  }

  openTerminal() {
    return Terminal.open(this.page, this.quickPick);
  }

  /** Opens a terminal and starts the real Claude Code in it. */
  async startClaude(api: StandIn, options?: ClientOptions) {
    const terminal = await this.openTerminal();
    await terminal.startClaude({ scratch: this.scratch, api }, options);
    return terminal;
  }

  /** The document of a visible webview. With several open, `selector` names something that only the wanted one has. */
  webview(selector = 'body > *') {
    const matches = async (frame: Frame) => {
      const host = frame.parentFrame();
      if (!host || (await (await frame.frameElement()).getAttribute('id')) !== 'active-frame') return false;
      return (await (await host.frameElement()).isVisible()) && (await frame.locator(selector).count()) > 0;
    };
    return until(`a webview with ${selector}`, async () => {
      // A frame may go away while it is being asked.
      for (const frame of this.page.frames()) if (await matches(frame).catch(() => false)) return frame;
    }) as Promise<Frame>;
  }

  /** The title of the editor tab in front. */
  activeTab() {
    return this.page.locator('.editor-group-container.active .tab.active .label-name').innerText();
  }

  readClipboard() {
    return this.page.evaluate('navigator.clipboard.readText()') as Promise<string>;
  }

  /** Copies text, or the bytes of a PNG. The clipboard is the headless browser's own, not the desktop's. */
  writeClipboard(content: string | Uint8Array) {
    const type = typeof content === 'string' ? 'text/plain' : 'image/png';
    return this.page.evaluate(
      ([type, base64]) => {
        const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        return navigator.clipboard.write([new ClipboardItem({ [type]: new Blob([bytes], { type }) })]);
      },
      [type, Buffer.from(content).toString('base64')],
    );
  }

  /** Saves `test/.output/<name>.png`, and returns its path. */
  async screenshot(name: string, options?: Parameters<Page['screenshot']>[0]) {
    const path = join(OUTPUT, `${name}.png`);
    await this.page.screenshot({ path, ...options });
    return path;
  }
}
