import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Backtest } from '../../../src/core/backtest';
import { parseLine } from '../../../src/core/transcript/parse';
import { arbitraryTranscript } from '../../support/arbitrary-transcript';
import { test } from '../../support/client-fixtures';
import { models, runCli, statusFor } from '../../support/gauge';
import { Transcript } from '../../support/transcript';
import { answered, calling, korean, prose } from './support';

const rowsIn = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const figuresOf = ({ context, next }) => ({
  predicted: context.tokens,
  upper: context.upper,
  rewriteTokens: next.rewriteTokens,
});

/** The transcript up to a request's first record, and the time of its last user record. */
function cutBefore({ records }, id) {
  const cut = new Transcript();
  cut.records = records.slice(
    0,
    records.findIndex((record) => record.message?.id === id),
  );
  return { cut, now: Date.parse(cut.records.findLast((record) => record.type === 'user')?.timestamp) || 0 };
}

test('each row is what the gauge says of the transcript cut there', () => {
  const property = fc.property(arbitraryTranscript, (transcript) => {
    const backtest = new Backtest({ models }, { role: 'main' });
    for (const [index, line] of transcript.lines().entries()) {
      const record = parseLine(line);
      const row = record && backtest.add(record, index + 1);
      if (!row) continue;
      const { cut, now } = cutBefore(transcript, row.id);
      expect(row).toMatchObject(figuresOf(statusFor(cut, { now })));
    }
  });
  fc.assert(property, { seed: 11 });
});

test('the command agrees with the status command on the cut file', ({ scratch }) => {
  const transcript = calling().result('t1', korean(80)).reply('Read.', { read: 49_950, write: 3000, output: 6 });
  transcript.wait(4000).prompt(korean(30)).reply('Late.', { write: 54_100, output: 6 });
  transcript.compact(prose(50)).reply('Ready.', { write: 51_000, output: 6 });

  const rows = rowsIn(runCli(scratch, ['backtest', scratch.write('all.jsonl', String(transcript)), '--json']));

  expect(rows.map((row) => row.actual)).toEqual([49_950, 52_950, 54_100, 51_000]);
  expect(rows[2].rewriteTokens).toBeGreaterThan(50_000);
  for (const row of rows) {
    const { cut, now } = cutBefore(transcript, row.id);
    const args = ['status', scratch.write('cut.jsonl', String(cut)), '--json', '--now', new Date(now).toISOString()];
    expect(row).toMatchObject(figuresOf(runCli(scratch, args).json()));
  }
});

test('every request has one row: filed, inline, mirrored or copied', ({ scratch }) => {
  const agent = (name, options = {}) =>
    new Transcript({ name, ...options })
      .prompt('Look')
      .reply('One.', { id: `${name}1`, write: 5000, output: 5 })
      .prompt('More')
      .reply('Two.', { id: `${name}2`, write: 5020, output: 5 });
  const main = agent('main');
  const filed = agent('filed', { agentId: 'filed' });
  for (const [agentId, { records }] of Object.entries({ filed, lost: agent('lost') })) {
    for (const message of [...records, ...records]) main.add({ type: 'progress', data: { agentId, message } });
  }
  for (const record of agent('inline').records) main.raw({ ...record, isSidechain: true });
  const path = scratch.write('a/s.jsonl', String(main));
  scratch.write('a/s/subagents/agent-filed.jsonl', String(filed));
  scratch.write('b/resumed.jsonl', String(agent('main')));
  scratch.folder('project/b/folder.jsonl');

  for (const target of [path, scratch.workspace]) {
    const rows = rowsIn(runCli(scratch, ['backtest', target, '--json']));
    expect(rows.map((row) => `${row.id} ${row.kind}`).sort()).toEqual([
      ...['filed', 'inline'].flatMap((name) => [`${name}1 first`, `${name}2 ordinary`]),
      ...['lost1 mirrored', 'lost2 mirrored', 'main1 first', 'main2 ordinary'],
    ]);
    for (const row of rows.filter(({ id }) => id.endsWith('2'))) expect(row.predicted).toBeCloseTo(5020, -2);
  }
});

test('people get a summary beside the last usage', ({ scratch }) => {
  const path = scratch.write(
    's.jsonl',
    String(answered().prompt(prose(100)).reply('Yes.', { write: 51_990, output: 5 })),
  );
  expect(runCli(scratch, ['backtest', path]).stdout).toMatch(
    /Requests: 2\.[\s\S]*Median error, tokens +│ +\d+ │ +2,000 │/,
  );
  expect(runCli(scratch, ['backtest', scratch.write('one.jsonl', String(answered()))]).stdout).toMatch(
    /nothing to score/,
  );
});

test('a wrong call, or a path with no transcript, exits 2 with one line', ({ scratch }) => {
  const path = scratch.write('s.jsonl', String(answered()));
  const calls = [
    [],
    [path, path],
    [path, '--csv'],
    [join(scratch.root, 'gone')],
    [scratch.folder('empty')],
    [scratch.write('notes.txt', 'Hello\n')],
  ];
  for (const args of calls) {
    expect(runCli(scratch, ['backtest', ...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^context-gauge: .+\n$/),
    });
  }
});
