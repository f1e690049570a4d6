import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { readPlanHistory } from '../../../src/sessions/guard/live';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { until } from '../../support/wait';
import {
  guard,
  guardState,
  linkAway,
  planReadings,
  planText,
  posixTest,
  read,
  setAsideIn,
} from '../../unit/guard/support';
import { factsOf, grow, install, LONG_TEXT, OPUS, question, scriptLarge, standInPlan, untilGuarded } from './support';

beforeEach(({ api }) => scriptLarge(api));

/** A guard that runs has written its facts by the time that a turn ends. */
async function runsIn(scratch, panel) {
  await grow(panel);
  return factsOf(scratch, panel.sessionId) !== undefined;
}

test('the guard starts at a restart and not at /clear, as status says', async ({ claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  install(scratch);
  await panel.prompt('/clear');

  expect(await runsIn(scratch, panel)).toBe(false);
  expect(guardState(scratch)).toMatchObject({ activeSessions: [], sessionsToRestart: [panel.sessionId] });
  expect(guard(scratch, 'status').stdout).toMatch(/until you restart Claude Code.*: 1/);

  await panel.close();
  const restarted = claude.panel(OPUS);
  expect(await runsIn(scratch, restarted)).toBe(true);
  expect(guardState(scratch)).toMatchObject({ activeSessions: [restarted.sessionId], sessionsToRestart: [] });
});

test('the guard also starts at /reload-plugins', async ({ claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  install(scratch);

  await panel.prompt('/reload-plugins');

  await untilGuarded(scratch, panel.sessionId);
  expect(guardState(scratch)).toMatchObject({ activeSessions: [panel.sessionId], sessionsToRestart: [] });
});

test("the guard does not run under a project's disableAllHooks, as status says", async ({ claude, scratch }) => {
  install(scratch);
  scratch.write('.claude/settings.json', '{ "disableAllHooks": true }');

  expect(await runsIn(scratch, claude.panel(OPUS))).toBe(false);
  expect(guardState(scratch)).toMatchObject({ hooksOff: true, activeSessions: [], sessionsToRestart: [] });
});

posixTest('a guard in a linked folder holds a prompt', async ({ claude, scratch }) => {
  const linkedTo = linkAway(scratch, install(scratch));
  const panel = await grow(claude.panel(OPUS));

  panel.send(LONG_TEXT);

  expect((await question(panel)).labels).toContain('Send');
  expect(guardState(scratch)).toMatchObject({ linkedTo, damaged: false, activeSessions: [panel.sessionId] });
});

posixTest.for(['hooks', 'hooks/register.js'])(
  'a guard whose %s is a link does not run, is called damaged, and is repaired',
  async (name, { claude, scratch }) => {
    linkAway(scratch, join(install(scratch), name));

    expect(await runsIn(scratch, claude.panel(OPUS))).toBe(false);
    expect(guardState(scratch).damaged).toBe(true);

    guard(scratch, 'install');
    expect(await runsIn(scratch, claude.panel(OPUS))).toBe(true);
  },
);

test('a plan that is short by one byte is set aside, and its readings go on', async ({ claude, scratch }) => {
  const readings = planReadings(2000);
  const damaged = planText(readings).slice(0, -1);
  const folder = install(scratch);
  const path = writeWithFolders(join(folder, 'data/plan.json'), damaged);
  standInPlan(scratch)(23, 41);

  await grow(claude.panel(OPUS));
  await until('the new readings', () => readPlanHistory(scratch.config).length === 2002);

  expect(JSON.parse(read(path)).readings.slice(0, 2000)).toEqual(readings);
  expect(setAsideIn(folder)).toEqual([damaged]);
});

test('files that cannot be read for a moment stay as they are, and are used afterwards', async ({
  claude,
  scratch,
}) => {
  const folder = install(scratch);
  const text = planText(planReadings(5));
  const path = writeWithFolders(join(folder, 'data/plan.json'), text);
  const lock = scratch.write('lock', '');
  // File modes do not stop a test that runs as root, so the guard's own read fails while the lock is there.
  const code = join(folder, 'hooks/register.js');
  const failing = `read: async (path) => { if (await $.fs.exists(${JSON.stringify(lock)})) throw new Error("EBUSY"); return $.fs.read(path); }`;
  writeFileSync(
    code,
    read(code).replace('read: (path) => $.fs.read(path)', () => failing),
  );
  standInPlan(scratch)(23, 41);

  const panel = await grow(claude.panel(OPUS));
  expect([factsOf(scratch, panel.sessionId).asks, read(path)]).toEqual([false, text]);

  rmSync(lock);
  await panel.prompt('Go on');
  await untilGuarded(scratch, panel.sessionId);
  await until('the new readings', () => readPlanHistory(scratch.config).length === 7);
  expect(setAsideIn(folder)).toEqual([]);
});
