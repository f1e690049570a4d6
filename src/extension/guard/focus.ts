import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { focusFile } from '../../core/guard/focus';
import { guardFolder } from '../../sessions/guard/folder';
import type { App } from '../app';

/** Tells the guard that the user is in this window, where they may be typing an answer in the official panel. */
export function shareFocus({ gauge, advisor, log }: App): vscode.Disposable {
  let written: string | undefined;
  function share(isHere: boolean): void {
    const path = isHere ? join(guardFolder(gauge.configFolder), focusFile(process.pid)) : undefined;
    if (path === written) return;
    try {
      if (written) rmSync(written, { force: true });
      written = path;
      if (path) writeFileSync(path, '');
    } catch (error) {
      log.warn("The guard's questions in the panel may time out during typing.", String(error));
    }
  }
  return vscode.Disposable.from(
    advisor.onDidChange(() => share(vscode.window.state.focused && gauge.followed?.guard.facts !== undefined)),
    new vscode.Disposable(() => share(false)),
  );
}
