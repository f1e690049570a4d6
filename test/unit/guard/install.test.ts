import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/core/guard/settings';
import { MIN_CLIENT } from '../../../src/core/guard/versions';
import { guardFolder } from '../../../src/sessions/guard/folder';
import { inspectGuard } from '../../../src/sessions/guard/inspect';
import { installGuard } from '../../../src/sessions/guard/install';
import { install, PACKAGED } from '../../client/guard/support';
import { CLI, ROOT } from '../../support/build';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { Transcript } from '../../support/transcript';

const posixTest = test.skipIf(process.platform === 'win32');
const read = (...parts) => readFileSync(join(...parts), 'utf8');
const node = (scratch, ...args) =>
  spawnSync(process.execPath, args, { env: { ...scratch.env, PATH: scratch.folder('bin') }, encoding: 'utf8' });
const guard = (scratch, ...args) => node(scratch, CLI, 'guard', ...args);

/** The packaged guard as another version of the extension would bring it. */
function packaged(scratch, version) {
  const folder = scratch.folder(version);
  cpSync(PACKAGED, folder, { recursive: true });
  const manifest = join(folder, '.claude-plugin/plugin.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(read(manifest)), version }));
  writeFileSync(join(folder, 'hooks/register.js'), `// ${version}`);
  return folder;
}

test('install makes one folder and edits nothing, and uninstall takes all of it', ({ scratch }) => {
  writeWithFolders(join(scratch.config, 'settings.json'), '{ "model": "opus" }');
  writeWithFolders(join(scratch.config, 'skills/mine/SKILL.md'), 'Mine');
  const listing = () => readdirSync(scratch.home, { recursive: true }).sort();
  const before = listing();

  expect(guard(scratch, 'install').stdout).toContain(`installed in ${guardFolder(scratch.config)}`);
  expect(listing().filter((name) => !name.includes(join('skills', 'context-gauge')))).toEqual(before);
  expect(JSON.parse(guard(scratch, 'status', '--json').stdout)).toMatchObject({
    installed: true,
    needsRepair: false,
    thresholdUsd: 0.5,
  });
  expect(guard(scratch, 'uninstall').status).toBe(0);

  expect(listing()).toEqual(before);
  expect(read(scratch.config, 'settings.json')).toBe('{ "model": "opus" }');
});

test('status, uninstall and a wrong call write nothing where there is no guard', ({ scratch }) => {
  expect(guard(scratch, 'status').stdout).toContain('not installed');
  expect(guard(scratch, 'uninstall').stdout).toContain('not installed');
  for (const args of [[], ['constructor'], ['install', 'now']]) {
    expect(guard(scratch, ...args)).toMatchObject({
      status: 2,
      stderr: 'context-gauge: guard takes install, uninstall or status\n',
    });
  }
  expect(readdirSync(scratch.home)).toEqual([]);
});

const FOREIGN = {
  "someone's skill": (path) => writeWithFolders(join(path, 'SKILL.md'), 'Mine'),
  'a plugin of the same name': (path) =>
    writeWithFolders(join(path, '.claude-plugin/plugin.json'), '{"name":"context-gauge"}'),
  'an empty folder': (path) => mkdirSync(path),
  'a file': (path) => writeFileSync(path, 'Mine'),
  'a link to a copy of the guard': (path, scratch) => symlinkSync(packaged(scratch, '0.0.1'), path),
  'a broken link': (path, scratch) => symlinkSync(join(scratch.root, 'nowhere'), path),
};

posixTest.for(Object.keys(FOREIGN))('%s in its place is left alone', (kind, { scratch }) => {
  mkdirSync(join(scratch.config, 'skills'), { recursive: true });
  scratch.folder('bin');
  FOREIGN[kind](guardFolder(scratch.config), scratch);
  const contents = () =>
    readdirSync(scratch.root, { recursive: true, withFileTypes: true }).map((entry) =>
      entry.isFile() ? read(entry.parentPath, entry.name) : entry.name,
    );
  const before = contents();

  for (const action of ['install', 'uninstall']) {
    expect(guard(scratch, action)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not made by Context Gauge'),
    });
  }
  expect(contents()).toEqual(before);
});

test('an update keeps the data, and an older version changes no code', ({ scratch }) => {
  const settings = { ...DEFAULT_SETTINGS, thresholdUsd: 2 };
  const { folder } = installGuard(scratch.config, packaged(scratch, '0.9.0'), settings);
  writeWithFolders(join(folder, 'data/plan.json'), 'recorded');

  installGuard(scratch.config, packaged(scratch, '0.10.0'));
  installGuard(scratch.config, packaged(scratch, '0.9.5'));

  expect(inspectGuard(scratch.config).version).toBe('0.10.0');
  expect(read(folder, 'hooks/register.js')).toBe('// 0.10.0');
  expect(read(folder, 'data/plan.json')).toBe('recorded');
  expect(JSON.parse(read(folder, 'data/settings.json'))).toEqual(settings);
});

test('installing again rewrites nothing, so running clients do not reload', ({ scratch }) => {
  const folder = install(scratch);
  const inodes = () => readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)).ino);
  const before = inodes();

  install(scratch);

  expect(inodes()).toEqual(before);
});

test('settings of a newer format are not overwritten', ({ scratch }) => {
  const path = writeWithFolders(join(install(scratch), 'data/settings.json'), '{"format":2}');

  install(scratch);

  expect(read(path)).toBe('{"format":2}');
});

test.for(['.installed-by-context-gauge', '.claude-plugin/plugin.json', 'hooks/register.js', 'data/settings.json'])(
  'a guard without %s is repaired',
  (name, { scratch }) => {
    const path = join(install(scratch), name);
    const whole = read(path);
    rmSync(path);

    expect(guard(scratch, 'status').stdout).toContain('damaged');
    guard(scratch, 'install');

    expect(read(path)).toBe(whole);
  },
);

test('what a client left of a removed guard does not block the next install', ({ scratch }) => {
  writeWithFolders(join(guardFolder(scratch.config), 'data/conversations/1234-abcd.tmp'), '{');

  expect(installGuard(scratch.config, PACKAGED).presence).toBe('installed');
});

test('a package without the guard installs nothing', ({ scratch }) => {
  expect(() => installGuard(scratch.config, scratch.folder('empty'))).toThrow('missing');
  expect(inspectGuard(scratch.config).presence).toBe('absent');
});

posixTest('a client that is too old is refused, by name', ({ scratch }) => {
  writeFileSync(join(scratch.folder('bin'), 'claude'), '#!/bin/sh\necho "2.1.99 (Claude Code)"', { mode: 0o755 });

  const { status, stderr } = guard(scratch, 'install');

  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining(`needs Claude Code ${MIN_CLIENT} or later, and this is 2.1.99`),
  ]);
  expect(existsSync(scratch.config)).toBe(false);
});

test('an old transcript alone gives a warning, since the client may have been updated', ({ scratch }) => {
  writeWithFolders(join(scratch.config, 'projects/app/s.jsonl'), new Transcript().prompt('Hello').drain());

  expect(guard(scratch, 'install')).toMatchObject({ status: 0, stdout: expect.stringContaining('this is 2.1.200') });
});

test("the extension's uninstall script removes the guard from each config folder that it knows", ({ scratch }) => {
  const { scripts } = JSON.parse(read(ROOT, 'package.json'));
  const script = scripts['vscode:uninstall'].replace('node ', '');
  const extension = scratch.folder('extension');
  cpSync(join(ROOT, script), join(extension, script));
  const other = scratch.folder('other-config');
  writeFileSync(join(extension, 'dist/guard-folders.json'), JSON.stringify({ folders: [other] }));
  const folders = [install(scratch), installGuard(other, PACKAGED).folder];

  node(scratch, join(extension, script));

  expect(folders.filter(existsSync)).toEqual([]);
});
