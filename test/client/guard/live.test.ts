import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { conversationFile } from '../../../src/core/guard/files';
import { requestCompaction } from '../../../src/sessions/guard/compaction';
import { guardFolder, writeGuardFile } from '../../../src/sessions/guard/folder';
import { uninstallGuard } from '../../../src/sessions/guard/install';
import { readLiveFacts, readPlanHistory } from '../../../src/sessions/guard/live';
import { CLI } from '../../support/build';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { gate, toolUse } from '../../support/stand-in';
import { until } from '../../support/wait';
import { age, factsOf, grow, install, OPUS, questionsAsked, scriptLarge, standInPlan, untilGuarded } from './support';

beforeEach(({ scratch, api }) => {
  install(scratch);
  scriptLarge(api);
});

/** Each tick reports the threshold and looks for a request. The second report shows that a whole tick has passed. */
async function untilTicked(scratch, sessionId) {
  for (let tick = 0; tick < 2; tick++) {
    const thresholdUsd = (await until('the facts', () => factsOf(scratch, sessionId))).thresholdUsd + 1;
    install(scratch, { thresholdUsd });
    await until('a tick', () => factsOf(scratch, sessionId)?.thresholdUsd === thresholdUsd);
  }
}

/** The client takes commands and prompts in turn, so a compaction that the guard began comes before this answer. */
async function compactionsSoFar(api, scratch, panel) {
  await untilTicked(scratch, panel.sessionId);
  api.script({ blocks: ['The last answer.'], usage: { read: 300_000 } });
  panel.send('Go on');
  await panel.next('the last answer', ({ result }) => result === 'The last answer.');
  return api.requests('compaction').length;
}

test("status shows the client's own window, auto-compact point and expiry while it runs", async ({
  claude,
  scratch,
}) => {
  const env = { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '500000' };
  const panel = await grow(claude.panel({ ...OPUS, env }));
  const path = await panel.transcript();
  const status = () =>
    JSON.parse(execFileSync(process.execPath, [CLI, 'status', path, '--json'], { env: scratch.env, encoding: 'utf8' }));
  const messages = () => factsOf(scratch, panel.sessionId)?.categories.find(({ id }) => id === 'messages')?.tokens;
  await until('the facts of the last turn', () => messages() > 250_000);

  const { context, cache } = status();
  expect(context).toMatchObject({ window: 1_000_000, compactWindow: 500_000, compactAt: 467_000, source: 'live' });
  expect(Date.parse(cache.expiresAt)).toBe(factsOf(scratch, panel.sessionId).cache.expiresAt);
  await panel.close();
  expect(status().context.source).not.toBe('live');
});

test("the plan's limits are recorded as they change", async ({ claude, scratch }) => {
  const setLimits = standInPlan(scratch);
  const panel = await grow(claude.panel(OPUS));
  expect(readPlanHistory(scratch.config)).toEqual([]);

  for (const percent of [23, 23, 31]) {
    setLimits(percent, 41);
    await panel.prompt('Go on');
    await until('the reading', () =>
      readPlanHistory(scratch.config).some(({ percentUsed }) => percentUsed === percent),
    );
  }

  expect(readPlanHistory(scratch.config)).toMatchObject([
    { kind: 'five_hour', percentUsed: 23, resetsAt: expect.closeTo(Date.now() + 3 * 3_600_000, -6) },
    { kind: 'seven_day', percentUsed: 41 },
    { kind: 'five_hour', percentUsed: 31 },
  ]);
});

test('/clear ends one conversation and starts the next, and old files are removed', async ({ claude, scratch }) => {
  const old = writeWithFolders(join(guardFolder(scratch.config), conversationFile('old', 'facts')), '{}');
  utimesSync(old, 0, 0);
  const panel = await grow(claude.panel(OPUS));
  const first = panel.sessionId;

  await panel.prompt('/clear');
  await panel.prompt('Afresh');

  await untilGuarded(scratch, panel.sessionId);
  expect(panel.sessionId).not.toBe(first);
  expect(readLiveFacts(scratch.config, first, Date.now())).toBeUndefined();
  expect(existsSync(old)).toBe(false);
});

test('a running client does not bring back a guard that was removed', async ({ claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));

  await uninstallGuard(scratch.config);
  await panel.prompt('Go on');
  await panel.close();

  expect(readdirSync(join(scratch.config, 'skills'))).toEqual([]);
});

test('a request waits for the turn to end, compacts once, and reports', async ({ api, claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  const hold = gate();
  api.script({ hold, usage: { read: 300_000 } });
  panel.send('A long turn');
  await api.waitForRequest(3);

  const clicks = [1, 2].map(() => requestCompaction(scratch.config, panel.sessionId));
  await untilTicked(scratch, panel.sessionId);
  expect(existsSync(join(guardFolder(scratch.config), conversationFile(panel.sessionId, 'request')))).toBe(true);
  expect(api.requests('compaction')).toEqual([]);
  hold.open();

  expect(await Promise.all(clicks)).toEqual(Array(2).fill({ kind: 'compacted', tokensBefore: 300_003 }));
  expect(await compactionsSoFar(api, scratch, panel)).toBe(1);
});

test("an expired, cancelled or other conversation's request compacts nothing", async ({ api, claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  const folder = guardFolder(scratch.config);
  const request = conversationFile(panel.sessionId, 'request');
  writeGuardFile(folder, conversationFile('other', 'request'), { format: 1, id: 'a', at: Date.now() });
  writeGuardFile(folder, request, { format: 1, id: 'b', at: Date.now() - 11 * 60_000 });
  await until('the request to be taken', () => !existsSync(join(folder, request)));
  const hold = gate();
  api.script({ hold, usage: { read: 300_000 } });
  panel.send('A long turn');
  await api.waitForRequest(3);

  expect(await requestCompaction(scratch.config, panel.sessionId, AbortSignal.abort())).toEqual({ kind: 'cancelled' });
  hold.open();
  await panel.result();

  expect(await compactionsSoFar(api, scratch, panel)).toBe(0);
});

test('a compaction that fails is reported as failed', async ({ api, claude, scratch }) => {
  api.defaults.compaction = { error: { status: 400, type: 'invalid_request_error', message: 'Out of credit' } };
  const panel = await grow(claude.panel(OPUS));

  expect(await requestCompaction(scratch.config, panel.sessionId)).toMatchObject({ kind: 'failed' });
  await panel.close();
  expect(await requestCompaction(scratch.config, panel.sessionId)).toEqual({ kind: 'gone' });
});

test('waking a large cold subagent gets a notice and goes on', async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));
  const usage = { read: 300_000 };
  api.defaults.subagent = { usage: { write5m: 200_000 } };
  api.script({
    blocks: [toolUse('Agent', { description: 'Survey', prompt: 'Survey it', run_in_background: false })],
    usage,
  });
  await panel.prompt('Delegate');
  await panel.close();
  const folder = (await panel.transcript()).replace(/\.jsonl$/, '/subagents');
  const name = readdirSync(folder).find((file) => file.endsWith('.jsonl'));
  age(join(folder, name));
  const resumed = claude.panel({ args: ['--resume', panel.sessionId] });
  const to = name.replace(/^agent-|\.jsonl$/g, '');
  api.script({
    blocks: [toolUse('SendMessage', { to, message: 'And the tests?', summary: 'Ask about tests' })],
    usage,
  });

  resumed.send('Ask it again');

  await api.waitForRequest(2, 'subagent');
  const notice = await resumed.next('the notice', (message) => message.subtype === 'ui_log');
  expect(notice.text).toMatch(/Waking a cold subagent rewrites 200k tokens: \$1\.2\d/);
  expect(questionsAsked(resumed)).toBe(0);
});
