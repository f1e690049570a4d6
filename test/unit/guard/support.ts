import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PACKAGED } from '../../client/guard/support';
import { CLI } from '../../support/build';
import { test } from '../../support/client-fixtures';

export const posixTest = test.skipIf(process.platform === 'win32');
export const read = (...parts) => readFileSync(join(...parts), 'utf8');
export const node = (scratch, ...args) =>
  spawnSync(process.execPath, args, {
    cwd: scratch.workspace,
    env: { ...scratch.env, PATH: scratch.folder('bin') },
    encoding: 'utf8',
  });
export const guard = (scratch, ...args) => node(scratch, CLI, 'guard', ...args);
export const guardState = (scratch) => JSON.parse(guard(scratch, 'status', '--json').stdout);

/** The packaged guard as another version of the extension would bring it. */
export function packaged(scratch, version) {
  const folder = scratch.folder(version);
  cpSync(PACKAGED, folder, { recursive: true });
  const manifest = join(folder, '.claude-plugin/plugin.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(read(manifest)), version }));
  writeFileSync(join(folder, 'hooks/register.js'), `// ${version}`);
  return folder;
}

/** Does what a dotfile manager does: moves a file or folder, and leaves a link. Returns where it is now. */
export function linkAway(scratch, path) {
  const target = join(scratch.folder('dotfiles'), basename(path));
  renameSync(path, target);
  symlinkSync(target, path);
  return target;
}

/** The text of each file that was set aside in a guard's `data/`. */
export const setAsideIn = (folder) =>
  readdirSync(join(folder, 'data'))
    .filter((name) => name.includes('.set-aside-'))
    .map((name) => read(folder, 'data', name));

/** One reading a minute, up to a minute ago. */
export function planReadings(length) {
  const now = Date.now();
  return Array.from({ length }, (_, index) => ({
    at: now - (length - index) * 60_000,
    kind: 'five_hour',
    percentUsed: index % 100,
    resetsAt: now + 3_600_000,
  }));
}

export const planText = (readings) => JSON.stringify({ format: 1, readings });
