import * as vscode from 'vscode';
import { MAX_PASTE_CHARACTERS } from '../../core/dashboard/views';
import type { App } from '../app';

const EDITORS_PASTE = 'workbench.action.terminal.paste';

/**
 * Prices text that is pasted into Claude Code's terminal. The key binding in package.json runs the editor's own paste
 * and only then this command, both from the window, so that a paste never waits for the extension.
 */
export function watchPasteKeys({ gauge, advisor, settings, log }: App): vscode.Disposable {
  // A browser that lets no page read the clipboard has no paste command, and pastes by itself.
  let hasPaste = vscode.env.uiKind === vscode.UIKind.Desktop;
  let isBound = false;

  function pastedInto() {
    const terminal = settings.values.pricePastes && hasPaste && gauge.terminals.of(gauge.followed?.running);
    return terminal && terminal === vscode.window.activeTerminal ? gauge.followed : undefined;
  }

  function bind(): void {
    if (isBound === Boolean(pastedInto())) return;
    isBound = !isBound;
    void vscode.commands.executeCommand('setContext', 'contextGauge.pricesPastes', isBound);
  }

  async function price(): Promise<void> {
    const [followed, at] = [pastedInto(), Date.now()];
    if (!followed) return;
    const text = await vscode.env.clipboard.readText();
    // Past what any window holds, the start of the text stands for the rest.
    const scale = Math.max(1, text.length / MAX_PASTE_CHARACTERS);
    const size = await gauge.engine.sizeText(text.slice(0, MAX_PASTE_CHARACTERS), followed.snapshot.main.calibration);
    advisor.notePastedText(followed.path, { old: size.old.upper * scale, new: size.new.upper * scale, at });
  }

  if (!hasPaste) {
    void vscode.commands.getCommands(true).then((commands) => {
      hasPaste = commands.includes(EDITORS_PASTE);
      bind();
    });
  }
  return vscode.Disposable.from(
    vscode.commands.registerCommand('contextGauge.pricePaste', () =>
      price().catch((error) => log.warn('A paste could not be priced.', String(error))),
    ),
    advisor.onDidChange(bind),
    vscode.window.onDidChangeActiveTerminal(bind),
  );
}
