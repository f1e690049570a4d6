import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { guardFolder, isGuardPath } from '../../../src/sessions/guard/folder';
import { installGuard, uninstallGuard } from '../../../src/sessions/guard/install';
import { lastHeldPrompt } from '../../../src/sessions/guard/kept';
import { readPlanHistory } from '../../../src/sessions/guard/live';
import { addUser, editorAt } from '../../../src/sessions/guard/users';
import { FolderWatch } from '../../../src/sessions/watch';
import { install, PACKAGED } from '../../client/guard/support';
import { ROOT } from '../../support/build';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { guard, guardState, linkAway, node, planReadings, planText, posixTest, read, setAsideIn } from './support';

const READINGS = planReadings(4);
const keptOf = (scratch) => join(scratch.config, 'context-gauge-kept');

function installUsed(scratch) {
  const folder = install(scratch, { thresholdUsd: 2 });
  utimesSync(writeWithFolders(join(folder, 'data/drafts/2027-01-01.txt'), 'My prompt'), 0, 0);
  writeWithFolders(join(folder, 'data/drafts/2027-01-01-1.png'), 'My image');
  writeWithFolders(join(folder, 'data/plan.json'), planText(READINGS));
  writeWithFolders(join(folder, 'data/conversations/s.facts.json'), '{}');
  return folder;
}

function expectDataFound({ config }) {
  expect(read(lastHeldPrompt(config))).toBe('My prompt');
  expect(read(lastHeldPrompt(config).replace('.txt', '-1.png'))).toBe('My image');
  expect(readPlanHistory(config)).toEqual(READINGS);
}

/** The extension's files in one editor. `start` does to the record what the extension does, and `uninstall` is real. */
function extensionIn(scratch, editor, version = '0.2.0') {
  const script = JSON.parse(read(ROOT, 'package.json')).scripts['vscode:uninstall'].replace('node ', '');
  const folder = scratch.folder(`${editor}/extensions/context-gauge-${version}`);
  cpSync(join(ROOT, script), join(folder, script));
  return {
    folder,
    start: (config = scratch.config) => addUser(config, editorAt(folder)),
    uninstall: () => expect(node(scratch, join(folder, script))).toMatchObject({ status: 0, stderr: '' }),
  };
}

test('removal keeps the data and says where, and installing takes it up', ({ scratch }) => {
  const folder = installUsed(scratch);

  expect(guard(scratch, 'uninstall').stdout).toContain(`kept in ${keptOf(scratch)}`);

  expect(existsSync(folder)).toBe(false);
  expect(readdirSync(keptOf(scratch)).sort()).toEqual([
    '.gitignore',
    'README.txt',
    'drafts',
    'plan.json',
    'settings.json',
  ]);
  expectDataFound(scratch);
  expect(guard(scratch, 'status').stdout).toContain(`kept in ${keptOf(scratch)}`);
  expect(guardState(scratch)).toMatchObject({ installed: false, keptIn: keptOf(scratch), planLimits: [] });

  guard(scratch, 'install');

  expect(guardState(scratch)).toMatchObject({ keptIn: null, thresholdUsd: 2, damaged: false });
  expectDataFound(scratch);
  expect(statSync(lastHeldPrompt(scratch.config)).mtimeMs).toBeCloseTo(Date.now(), -6);
});

posixTest('the data is private and out of git, when kept and when taken up', async ({ scratch }) => {
  const folder = installUsed(scratch);
  const git = (...args) => execFileSync('git', args, { cwd: scratch.config, env: scratch.env, encoding: 'utf8' });
  const exposure = (data) => [statSync(data).mode & 0o777, git('status', '--porcelain')];
  git('init', '--quiet');

  await uninstallGuard(scratch.config);
  expect(exposure(keptOf(scratch))).toEqual([0o700, '']);

  install(scratch);
  expect(exposure(join(folder, 'data'))).toEqual([0o700, '']);
});

test.for([
  ['installing', install],
  ['removal', ({ config }) => uninstallGuard(config)],
])('%s joins kept data with that of a guard which 0.1.0 installed since', async ([, act], { scratch }) => {
  const folder = installUsed(scratch);
  writeFileSync(join(folder, 'data/plan.json'), planText(READINGS.slice(0, 3)));
  await uninstallGuard(scratch.config);
  cpSync(PACKAGED, folder, { recursive: true });
  writeWithFolders(join(folder, 'data/plan.json'), planText(READINGS.slice(2)));
  expectDataFound(scratch);

  await act(scratch);

  expectDataFound(scratch);
  expect([folder, keptOf(scratch)].filter(existsSync).length).toBe(1);
});

test('a guard whose data cannot be kept is not deleted', async ({ scratch }) => {
  installUsed(scratch);
  writeFileSync(keptOf(scratch), 'In the way');

  await expect(uninstallGuard(scratch.config)).rejects.toThrow();

  expectDataFound(scratch);
});

test("a file of the user's under the kept folder's name is left alone", ({ scratch }) => {
  writeWithFolders(keptOf(scratch), 'Mine');

  install(scratch);

  expect([read(keptOf(scratch)), guardState(scratch).keptIn]).toEqual(['Mine', null]);
});

posixTest('removing a linked guard takes only the link', ({ scratch }) => {
  const target = linkAway(scratch, installUsed(scratch));
  const before = readdirSync(target, { recursive: true });

  expect(guard(scratch, 'uninstall').stdout).toContain(`The link to the guard is removed, and ${target} is left`);

  expect(readdirSync(join(scratch.config, 'skills'))).toEqual([]);
  expect(readdirSync(target, { recursive: true })).toEqual(before);
  expectDataFound(scratch);
});

// On Windows a watched folder keeps the one around it from being moved or deleted.
test('a guard is removed while its folder is watched', async ({ scratch }) => {
  installUsed(scratch);
  await new Promise((onResync) => {
    const accepts = (path) => isGuardPath(scratch.config, path);
    const watch = new FolderWatch(scratch.config, { depth: 4, accepts, onChange: () => {}, onResync });
    onTestFinished(() => watch.dispose());
  });

  await uninstallGuard(scratch.config);

  expect(readdirSync(join(scratch.config, 'skills'))).toEqual([]);
  expectDataFound(scratch);
});

test("the last editor's uninstall removes the guard from each config folder, and leaves a note", ({ scratch }) => {
  const other = scratch.folder('other-config');
  const folders = [installUsed(scratch), installGuard(other, PACKAGED).folder];
  const [code, cursor] = [extensionIn(scratch, 'code'), extensionIn(scratch, 'cursor')];
  writeFileSync(join(cursor.folder, 'dist/guard-folders.json'), JSON.stringify({ folders: [other] }));
  code.start();
  cursor.start();
  cursor.start(other);

  code.uninstall();
  expect(folders.filter(existsSync)).toEqual(folders);

  cursor.uninstall();
  expect(folders.filter(existsSync)).toEqual([]);
  expect(read(keptOf(scratch), 'README.txt')).toContain('Installing the guard again takes them back');
  expectDataFound(scratch);
});

test('an update of the extension is the same user', ({ scratch }) => {
  const folder = install(scratch);
  extensionIn(scratch, 'code').start();
  const updated = extensionIn(scratch, 'code', '0.3.0');
  updated.start();

  updated.uninstall();

  expect(existsSync(folder)).toBe(false);
});

posixTest.for([
  ['the command line uses', (scratch) => guard(scratch, 'install')],
  ['has no record of its users', (_, folder) => rmSync(join(folder, 'data/users.json'))],
  ['has a damaged record of its users', (_, folder) => writeFileSync(join(folder, 'data/users.json'), '{"for')],
  ['the user has linked', linkAway],
])("an editor's uninstall leaves a guard that %s", ([, prepare], { scratch }) => {
  prepare(scratch, install(scratch));
  const code = extensionIn(scratch, 'code');
  code.start();

  code.uninstall();

  expect(guardState(scratch)).toMatchObject({ installed: true, damaged: false });
});

test('damaged settings are set aside', ({ scratch }) => {
  const damaged = '{"format":1,"thresholdUsd":7';
  const folder = install(scratch);
  writeFileSync(join(folder, 'data/settings.json'), damaged);

  guard(scratch, 'install');

  expect([setAsideIn(folder), guardState(scratch).damaged]).toEqual([[damaged], false]);
});

test('settings that cannot be read are not replaced', ({ scratch }) => {
  const path = join(install(scratch), 'data/settings.json');
  rmSync(path);
  mkdirSync(path);

  expect(() => install(scratch)).toThrow(/EISDIR.*read/);
});

test.for([
  ['short by one byte', (text) => text.slice(0, -1), 4],
  ['cut within a reading', (text) => text.slice(0, -10), 3],
  ['of a newer format', (text) => text.replace('"format":1', '"format":2'), 0],
])('a plan that is %s gives the readings that can be trusted', ([, damage, whole], { scratch }) => {
  writeWithFolders(join(guardFolder(scratch.config), 'data/plan.json'), damage(planText(READINGS)));

  expect(readPlanHistory(scratch.config)).toEqual(READINGS.slice(0, whole));
});
