import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findInputs } from '../../../src/sessions/estimate/walk';
import { createScratch, writeWithFolders } from '../../support/scratch';

let scratch;
beforeEach(() => {
  scratch = createScratch();
  for (const name of ['HOME', 'USERPROFILE', 'XDG_CONFIG_HOME']) vi.stubEnv(name, scratch.home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  scratch.dispose();
});

const git = (...args) =>
  execFileSync('git', args, { cwd: scratch.workspace, env: scratch.env, encoding: 'utf8', stdio: 'pipe' });
const write = (...names) => names.map((name) => scratch.write(name, 'text'));
const find = (...names) =>
  findInputs(names.map((name) => ({ path: join(scratch.workspace, name) })))
    .map(({ path, problem }) => [relative(scratch.workspace, path).replaceAll('\\', '/'), problem].join(' ').trim())
    .filter((name) => !name.endsWith('.gitignore'));

test('a .gitignore counts without a repository, also with a BOM and CRLF', () => {
  scratch.write('.gitignore', '\ufeffnode_modules/\r\n*.log\r\n');
  write('a.ts', 'b.log', 'node_modules/x/index.js', '...');
  expect(find('.')).toEqual(['...', 'a.ts']);
});

test("the repository's and the user's own rules count, but not inside another repository", () => {
  git('init');
  git('config', '--global', 'core.excludesFile', '~/everywhere');
  writeWithFolders(join(scratch.home, 'everywhere'), '.env');
  scratch.write('.git/info/exclude', 'notes.md');
  write('src/a.ts', 'src/.env', 'src/notes.md', 'src/inner/notes.md');
  git('init', 'src/inner');
  expect(find('src')).toEqual(['src/a.ts', 'src/inner/notes.md']);
});

test('what is asked for by name is counted even when ignored, and only once', () => {
  git('init');
  scratch.write('.gitignore', 'dist/\n*.js');
  write('dist/lib/a.js', 'b.js', 'c.ts');
  expect(find('dist/lib', 'b.js', 'c.ts', '.')).toEqual(['dist/lib/a.js', 'b.js', 'c.ts']);
});

test('the walk lists what git lists, under any rules', () => {
  git('init');
  write('a.log', 'b.ts', 'x/a.log', 'x/b.ts', 'x/[y]/a.log', 'x/[y]/b.ts', 'x/out/b.ts', 'x/out/out/b.ts', 'out/b.ts');
  const rule = fc.tuple(
    fc.constantFrom('', '!'),
    fc.constantFrom('*.log', 'b.ts', '/b.ts', 'out', 'out/', '/out', 'x/*', '**/out/*', '*/', '\\[y\\]'),
  );
  const rules = fc.array(rule, { maxLength: 3 }).map((list) => list.map((parts) => parts.join('')).join('\n'));
  const property = fc.property(rules, rules, (outer, inner) => {
    scratch.write('.gitignore', outer);
    scratch.write('x/.gitignore', inner);
    const listed = git('ls-files', '--others', '--exclude-standard').split('\n');
    expect(find('.').sort()).toEqual(listed.filter((name) => name && !name.endsWith('.gitignore')).sort());
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.skipIf(process.platform === 'win32')('links and pipes in a folder are skipped; a named link is followed', () => {
  write('src/a.ts');
  symlinkSync('..', join(scratch.workspace, 'src/loop'));
  symlinkSync('src/a.ts', join(scratch.workspace, 'link.ts'));
  execFileSync('mkfifo', [join(scratch.workspace, 'src/pipe')]);
  expect(find('src', 'link.ts')).toEqual(['src/a.ts', 'src/loop link', 'src/pipe special', 'link.ts']);
});

test("a walk leaves out Claude Code's credentials", () => {
  write('.claude.json', '.claude/.credentials.json', '.claude/sessions/12.key', '.claude/settings.json');
  expect(find('.')).toEqual(['.claude/settings.json']);
});

test('a folder past the limit is refused whole, and an empty one has nothing', () => {
  write('a', 'b', 'c');
  mkdirSync(join(scratch.workspace, 'empty'));
  expect(findInputs([{ path: scratch.workspace }], 2)).toEqual([
    { path: scratch.workspace, named: true, problem: 'tooManyFiles' },
  ]);
  expect(find('empty')).toEqual([]);
});
