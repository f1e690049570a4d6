import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../../src/core/guard/settings';
import { MIN_CLIENT } from '../../../src/core/version';
import { guardFolder } from '../../../src/sessions/guard/folder';
import { inspectGuard, isLeaving } from '../../../src/sessions/guard/inspect';
import { installGuard } from '../../../src/sessions/guard/install';
import { changeSettings } from '../../../src/sessions/guard/settings-file';
import { install, PACKAGED } from '../../client/guard/support';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { Transcript } from '../../support/transcript';
import { guard, guardState, linkAway, packaged, posixTest, read } from './support';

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
  'a link to something else': (path, scratch) => symlinkSync(scratch.workspace, path),
  'a broken link': (path, scratch) => symlinkSync(join(scratch.root, 'nowhere'), path),
};

const SAID_OF_LINKS = {
  'a link to something else': /is a link to .*project, which is not the guard/,
  'a broken link': /is a link to .*nowhere, which is missing/,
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
      stderr: expect.stringMatching(SAID_OF_LINKS[kind] ?? /not made by Context Gauge/),
    });
  }
  expect(contents()).toEqual(before);
});

test('an update keeps the data, and an older version changes no code', ({ scratch }) => {
  const settings = { ...DEFAULT_SETTINGS, thresholdUsd: 2 };
  const { folder } = installGuard(scratch.config, packaged(scratch, '0.9.0'));
  changeSettings(scratch.config, () => settings);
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

test.for([
  '.gitignore',
  '.installed-by-context-gauge',
  '.claude-plugin/plugin.json',
  'hooks/register.js',
  'data/settings.json',
])('a guard without %s is repaired', (name, { scratch }) => {
  const path = join(install(scratch), name);
  const whole = read(path);
  rmSync(path);

  expect(guard(scratch, 'status').stdout).toContain('damaged');
  guard(scratch, 'install');

  expect(read(path)).toBe(whole);
});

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

test('install and status say when the guard starts, and that disableAllHooks stops it', ({ scratch }) => {
  expect(guard(scratch, 'install').stdout).toContain('It starts when you restart Claude Code, not at /clear.');
  expect(guardState(scratch).hooksOff).toBe(false);

  writeFileSync(join(scratch.config, 'settings.json'), '{ "disableAllHooks": true }');

  for (const action of ['install', 'status']) {
    const { stdout } = guard(scratch, action);
    expect(stdout).toContain('does not run while disableAllHooks is set');
    expect(stdout).not.toMatch(/It starts|It asks/);
  }
  expect(guardState(scratch).hooksOff).toBe(true);
});

test('an older guard that is whole is out of date, not damaged', ({ scratch }) => {
  installGuard(scratch.config, packaged(scratch, '0.0.1'));

  expect(guardState(scratch)).toMatchObject({ damaged: false, needsRepair: true });
  expect(guard(scratch, 'status').stdout).toContain('It is out of date.');
});

test.for([
  ['its code is missing', (folder) => rmSync(join(folder, 'hooks/register.js'))],
  ['its code is empty', (folder) => writeFileSync(join(folder, 'hooks/register.js'), '')],
  ['its list of hooks is cut short', (folder) => writeFileSync(join(folder, 'hooks/hooks.json'), '{"mod')],
])('a newer guard is called damaged when %s, and the way out works', ([, damage], { scratch }) => {
  const { folder } = installGuard(scratch.config, packaged(scratch, '9.0.0'));
  writeFileSync(join(folder, 'data/settings.json'), '{"format":2}');
  expect(guardState(scratch)).toMatchObject({ damaged: false, needsRepair: false });
  damage(folder);

  expect(guardState(scratch)).toMatchObject({ version: '9.0.0', damaged: true, needsRepair: true });
  expect(guard(scratch, 'status').stdout).toContain('damaged, and too new');
  expect(guard(scratch, 'install')).toMatchObject({ status: 2, stderr: expect.stringContaining('too new') });

  guard(scratch, 'uninstall');
  guard(scratch, 'install');
  expect(guardState(scratch)).toMatchObject({ installed: true, damaged: false });
});

test('a newer guard gets its .gitignore back, and keeps its code', ({ scratch }) => {
  const { folder } = installGuard(scratch.config, packaged(scratch, '9.0.0'));
  rmSync(join(folder, '.gitignore'));

  install(scratch);

  expect([read(folder, '.gitignore'), read(folder, 'hooks/register.js')]).toEqual(['*\n', '// 9.0.0']);
});

posixTest('a linked guard is named as a link, and is updated through it', ({ scratch }) => {
  const { folder } = installGuard(scratch.config, packaged(scratch, '0.0.1'));
  const target = linkAway(scratch, folder);

  expect(guard(scratch, 'install').stdout).toContain(`a link to ${target}`);

  expect(guard(scratch, 'status').stdout).toContain(`a link to ${target}`);
  expect(guardState(scratch)).toMatchObject({ installed: true, linkedTo: target, needsRepair: false });
  expect(read(target, 'hooks/register.js')).toBe(read(PACKAGED, 'hooks/register.js'));
});

test('a removal that was cut short reads as damage, and installing undoes it', ({ scratch }) => {
  const folder = install(scratch);
  renameSync(join(folder, '.installed-by-context-gauge'), join(folder, '.installed-by-context-gauge.leaving'));
  expect([isLeaving(folder), guardState(scratch).damaged]).toEqual([true, true]);

  install(scratch);

  expect([isLeaving(folder), guardState(scratch).damaged]).toEqual([false, false]);
});
