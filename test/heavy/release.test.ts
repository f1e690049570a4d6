import { execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect } from 'vitest';
import { ROOT } from '../support/build';
import { test } from '../support/client-fixtures';
import { SavedTranscript } from '../support/gauge';
import { createScratch } from '../support/scratch';

const timeout = 600_000;
const shell = (command, cwd, env?) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

// Packaging rebuilds dist/, which other tests are running, so it works on a copy.
const source = createScratch();
beforeAll(() => {
  const files = shell('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(source.workspace, file));
  }
  const commit = 'git -c user.name=test -c user.email=test@example.invalid commit -qm copy';
  shell(`git init -q && git add -A && ${commit}`, source.workspace, source.env);
  symlinkSync(join(ROOT, 'node_modules'), join(source.workspace, 'node_modules'), 'junction');
});
afterAll(source.dispose);

test('the .vsix is 1 MB or less, and holds all that its manifest names', { timeout }, () => {
  shell('npm run package', source.workspace);
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const vsix = join(source.workspace, `${manifest.name}-${manifest.version}.vsix`);
  const files = Object.keys(unzipSync(readFileSync(vsix)));
  const named = JSON.stringify(manifest).match(/(dist|media)\/[\w./-]+\.\w+/g);

  expect(statSync(vsix).size).toBeLessThanOrEqual(1e6);
  expect(named).toContain(manifest.icon);
  expect(files).toEqual(expect.arrayContaining([...new Set(named)].map((path) => `extension/${path}`)));
  expect(Object.keys(manifest.capabilities)).toEqual(['untrustedWorkspaces', 'virtualWorkspaces']);
});

test.for([
  ['npm pack', () => join(source.workspace, shell('npm pack --silent', source.workspace).trim().split('\n').at(-1))],
  ['a git URL', () => `git+${pathToFileURL(source.workspace)}`],
])('the command line works when installed from %s', { timeout }, ([, packageOf], { scratch }) => {
  const folder = scratch.folder('installed');
  shell(`npm install --prefix . --prefer-offline --no-audit --no-fund "${packageOf()}"`, folder);
  new SavedTranscript(scratch.config, { cwd: scratch.workspace }).turn(100_000).save();
  const run = (args) =>
    JSON.parse(
      shell(`"${join(folder, 'node_modules/.bin/context-gauge')}" ${args} --json`, scratch.workspace, scratch.env),
    );

  expect(run('status').context.tokens).toBe(100_000);
  expect(run('report').totals.requests).toBe(1);
});
