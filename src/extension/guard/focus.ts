import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { focusMark } from '../../core/guard/focus';
import { guardFolder } from '../../sessions/guard/folder';
import type { App } from '../app';

/** Tells the guard that the user is in this window, where they may be typing an answer in the official panel. */
export function markFocus({ gauge, advisor, log }: App): vscode.Disposable {
  let marked: string | undefined;
  function mark(isHere: boolean): void {
    const path = isHere ? join(guardFolder(gauge.configFolder), focusMark(process.pid)) : undefined;
    if (path === marked) return;
    try {
      if (marked) rmSync(marked, { force: true });
      marked = path;
      if (path) writeFileSync(path, '');
    } catch (error) {
      log.warn("The guard's questions in the panel may time out during typing.", String(error));
    }
  }
  return vscode.Disposable.from(
    advisor.onDidChange(() => mark(vscode.window.state.focused && gauge.followed?.guard.facts !== undefined)),
    new vscode.Disposable(() => mark(false)),
  );
}
