import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GROUPINGS } from '../../../src/core/history/groupings';
import { conversationLengths, threadsIn } from '../../../src/core/history/threads';
import { loadHistory } from '../../../src/sessions/history/load';
import { runCli, SavedTranscript } from '../../support/gauge';
import { writeWithFolders } from '../../support/scratch';
import { START, Transcript } from '../../support/transcript';
import { nestedReply, sideCall, useScratch } from './support';

const scratch = useScratch();
const HOUR = 3600;

const session = (options = {}) => new SavedTranscript(scratch.config, { now: START, ...options });
const report = (...args) => runCli(scratch, ['report', ...args]);
const rowsOf = (args, TZ = 'UTC') =>
  runCli(scratch, ['report', '--json', ...args], { env: { TZ } })
    .json()
    .rows.map(({ key, requests }) => [key, requests]);
const save = (path, transcript) =>
  writeWithFolders(join(scratch.config, 'projects', '-code-app', path), String(transcript));

/** Each source of usage has its own power of ten as input. */
function everyLayout() {
  const agent = (name) => new Transcript({ name, agentId: name, sessionId: 'session-s' });
  const main = session()
    .reply('a', { id: 'msg_1', input: 1, output: 2 })
    .reply('b', { id: 'msg_1', input: 1, output: 5 });
  main.reply('error', { model: '<synthetic>' }).reply('inline', { input: 10, fields: { isSidechain: true } });
  main.add(nestedReply('msg_only_nested', { input: 100 })).add(nestedReply('msg_2', { input: 1000, output: 1 }));
  main.result('t', 'done', { toolUseResult: { usage: { input_tokens: 1000 } } }).save();
  save('session-s/subagents/agent-a.jsonl', agent('a').reply('a', { id: 'msg_2', input: 1000, output: 30 }));
  save('agent-b.jsonl', agent('b').reply('b', { input: 1e4 }));
  save(
    'session-s/subagents/model-calls/calls.jsonl.record',
    sideCall(agent('c'), 'claude-sonnet-5', 'msg_3', { input: 1e5 }),
  );
  session({ name: 'copy' })
    .reply('b', { id: 'msg_1', input: 1, output: 5 })
    .wait(30 * HOUR)
    .reply('c', { input: 1e6 })
    .save();
}

test('each response counts once at its largest output, from every layout, whatever the grouping', () => {
  everyLayout();
  for (const by of GROUPINGS) {
    const { totals, rows } = report('--by', by, '--json').json();
    expect(totals).toMatchObject({ requests: 7, inputTokens: 1_111_111, outputTokens: 35, unpricedRequests: 0 });
    expect(totals.usd).toBeCloseTo((1_011_011 * 4 + 35 * 20 + 100 * 1 + 1e5 * 2) / 1e6, 9);
    expect(rows.reduce((sum, row) => sum + row.inputTokens, 0)).toBe(1_111_111);
  }
  expect(rowsOf(['--by', 'session'])).toEqual([
    ['session-s', 6],
    ['session-copy', 1],
  ]);
});

test('days are local, and both ends of a range are included', () => {
  const t = session({ now: Date.parse('2027-03-14T04:30:00Z') });
  for (let day = 0; day < 3; day++) t.turn(100).wait(23.75 * HOUR);
  t.reply('undated', { input: 1, fields: { timestamp: undefined } }).save();
  expect(rowsOf([])).toEqual([
    ['unknown', 1],
    ['2027-03-14', 1],
    ['2027-03-15', 1],
    ['2027-03-16', 1],
  ]);
  // In New York the 14th has 23 hours, and falls between the first two.
  expect(rowsOf(['--since', '2027-03-13', '--until', '20270315'], 'America/New_York')).toEqual([
    ['2027-03-13', 1],
    ['2027-03-15', 1],
  ]);
  expect(rowsOf(['--since', '2027-03-15', '--until', '2027-03-15'], 'Asia/Seoul')).toEqual([['2027-03-15', 1]]);
});

test('a block opens on the hour of its first request, across sessions, and a range does not move it', () => {
  const now = Date.parse('2027-01-04T22:40:00Z');
  session({ name: 'a', now })
    .turn(100)
    .wait(4 * HOUR + 20 * 60)
    .turn(100)
    .save();
  session({ name: 'b', now, cwd: '/other' })
    .wait(4 * HOUR)
    .turn(100)
    .save();
  expect(rowsOf(['--by', 'block'])).toEqual([
    ['2027-01-04 22:00', 2],
    ['2027-01-05 03:00', 1],
  ]);
  expect(rowsOf(['--by', 'block', '--since', '2027-01-05'])).toEqual([
    ['2027-01-04 22:00', 1],
    ['2027-01-05 03:00', 1],
  ]);
});

test('projects whose folder names collide stay apart, and one model has one row however it is spelled', () => {
  session({ name: 'a', cwd: '/code/가나', model: 'claude-haiku-4-5-20251001' }).turn(300).save();
  session({ name: 'b', cwd: '/code/다라', model: 'claude-haiku-4-5@20251001' }).turn(200).save();
  session({ name: 'c', cwd: '/code/다라/src', project: '-code---', model: 'claude-haiku-4-5' }).turn(200).save();
  expect(rowsOf(['--by', 'project'])).toEqual([
    ['/code/다라', 2],
    ['/code/가나', 1],
  ]);
  expect(rowsOf(['--by', 'model'])).toEqual([['claude-haiku-4-5', 3]]);
});

test('an unknown price is never $0, and hostile names stay text', () => {
  session({ model: '=cmd|"x",\u001b[2J' }).turn(1000).save();
  expect(report('--json').json().totals).toMatchObject({ usd: null, unpricedRequests: 1 });
  expect(report('--by', 'model', '--csv').stdout.split('\n')[1]).toMatch(/^"'=cmd\|""x"",␛\[2j",1,0,10,990,0,,1,/);
  const { stdout } = report('--by', 'model');
  expect(stdout).toContain('leaves out 1 request');
  expect(stdout).not.toContain('$0');
  expect(stdout).not.toContain('\u001b');
});

test("what the client's own total holds beyond the records is shown as not itemised, once", () => {
  for (const sessionId of ['first', 'copy']) {
    const t = session({ sessionId }).reply('a', { input: 1e6 }).raw({ type: 'cost-state', totalCostUSD: 4.25 });
    t.wait(60).reply('after a resume', { input: 1e6 }).save();
  }
  const { totals, rows } = report('--json').json();
  for (const sum of [totals, rows[0]])
    expect(sum).toMatchObject({ usd: 8, notItemisedUsd: 0.25, inputEquivalentTokens: 2e6 });
  expect(report().stdout).toContain('Not itemised: $0.25');
});

test.each([
  [['--by', 'week'], '--by takes day, session'],
  [['--since', '2027-02-30'], '--since takes a date'],
  [['--until', 'today'], '--until takes a date'],
  [['--since', '2027-01-05', '--until', '2027-01-04'], 'is after'],
  [['--csv', '--json'], 'not both'],
  [['--nope'], '--nope'],
])('report %j is refused in one line', (args, words) => {
  const { status, stdout, stderr } = report(...args);
  expect({ status, stdout, lines: stderr.trim().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 });
  expect(stderr).toContain(words);
});

test('no history is an empty report, and what is not a file is passed over', () => {
  expect(report('--json').json()).toMatchObject({ totals: { requests: 0, usd: 0 }, rows: [] });
  expect(report().stdout).toContain('No requests found');
  const { path } = session().turn(100).title('Fix the cart').save();
  mkdirSync(`${path}.folder.jsonl`);
  if (process.platform !== 'win32') symlinkSync('nowhere', `${path}.link.jsonl`);
  expect(report('--by', 'session')).toMatchObject({ status: 0, stdout: expect.stringContaining('Fix the cart') });
});

test('a transcript that cannot be read is named, and the rest is still reported', () => {
  const { path } = session().turn(100).save();
  writeWithFolders(`${path}.wide.jsonl`, Buffer.from(`\ufeff${new Transcript().reply('a', { input: 1 })}`, 'utf16le'));
  const { status, stderr, json } = report('--json');
  expect([status, json().totals.requests]).toEqual([2, 1]);
  expect(stderr).toMatch(/wide\.jsonl \(it is UTF-16/);
});

test('threads give their calls in order, with compactions marked', async () => {
  everyLayout();
  session({ name: 'z' }).turn(100).wait(HOUR).turn(200).compact('Summary').turn(50).save();
  const history = await loadHistory(scratch.config, { indexFolder: false });
  expect(threadsIn(history).flatMap(({ calls }) => calls)).toHaveLength(10);
  expect(threadsIn(history, { start: START + 1, end: START + 5e6 })).toMatchObject([
    { kind: 'main', calls: [{ id: 'msg_z_3', cacheWrite1h: 190 }, { cacheWrite1h: 40 }], compactedBefore: [1] },
  ]);
  expect(conversationLengths(history)).toEqual([1, 1, 3]);
});
