import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../../support/client-fixtures';
import { runCli, SavedTranscript } from '../../support/gauge';
import { writeWithFolders } from '../../support/scratch';
import { START, Transcript, usage } from '../../support/transcript';

const NOW = ['--now', new Date(START + 60_000).toISOString()];
const saved = (scratch, options?) =>
  new SavedTranscript(scratch.config, { cwd: scratch.workspace, now: START, ...options });

test("without a file it gives this folder's session, with subagents of each layout and compaction calls", ({
  scratch,
}) => {
  const main = saved(scratch).turn(100_000).save();
  const agent = (name, sessionId = main.sessionId) =>
    String(new Transcript({ name, agentId: name, sessionId }).prompt('Look').reply('Seen', { input: 250_000 }));
  const subagents = join(dirname(main.path), main.sessionId, 'subagents');
  writeWithFolders(join(subagents, 'agent-a.jsonl'), agent('a'));
  writeWithFolders(join(dirname(main.path), 'agent-b.jsonl'), agent('b'));
  writeWithFolders(join(dirname(main.path), 'agent-c.jsonl'), agent('c', 'another-session'));
  const calls = new Transcript({ name: 'calls' })
    .attachment('model_call', undefined, { sent: { model: 'claude-sonnet-5-6' } })
    .attachment('model_call', undefined, { came: { usage: usage({ input: 250_000 }) } });
  writeWithFolders(join(subagents, 'model-calls/calls.jsonl.record'), String(calls));

  const status = runCli(scratch, ['status', '--json', ...NOW]).json();

  expect(status).toMatchObject({
    model: 'claude-opus-5-6',
    context: { tokens: 100_000, exact: 100_000, estimated: 0, window: 1_000_000, compactAt: 967_000 },
    cache: { state: 'warm', ttlSeconds: 3600, expiresAt: '2027-01-04T10:00:00.000Z' },
    cost: { requests: 4, unpricedRequests: 0 },
    next: { rewriteTokens: 0 },
  });
  expect(status.cost.usd).toBeCloseTo(0.80012 + 1 + 1 + 0.5, 9);
});

test('people get the gauge and the price list, with no escape from the transcript', ({ scratch }) => {
  const { path } = saved(scratch).turn(100_000).title('Fix \u001b]0;owned\u0007 it').save();
  const { stdout } = runCli(scratch, ['status', path, ...NOW]);
  expect(stdout).toContain('100k 10% · warm 59m');
  expect(stdout).toMatch(/Send after expiry +│ +\$0\.80/);
  expect(stdout).not.toContain('\u001b');
});

test('a byte order mark, CRLF, blank lines and no last newline change nothing', ({ scratch }) => {
  const transcript = new Transcript().prompt('안녕\u2028하세요').reply('Hi', { write: 5000, output: 9 }).prompt('More');
  const status = (content) => runCli(scratch, ['status', scratch.write('t.jsonl', content), '--json', ...NOW]).json();
  expect(status(`\ufeff${transcript.lines().join('\r\n\r\n')}`)).toEqual(status(String(transcript)));
});

test("it reads Claude Code's settings, and the editor's models", ({ scratch }) => {
  const { path } = saved(scratch, { model: 'house-model' }).turn(100_000).save();
  writeWithFolders(join(scratch.config, 'settings.json'), '{"autoCompactWindow": 500000}');
  scratch.write('.claude/settings.local.json', '\ufeff{"autoCompactWindow": 300000,}');
  const models = '{"house-model": {"input": 1, "output": 0, "cacheRead": 0, "window": 400000},}';
  const env = { CONTEXT_GAUGE_SETTINGS: scratch.write('settings.json', `// mine\n{"contextGauge.models": ${models}}`) };
  expect(runCli(scratch, ['status', path, '--json'], { env }).json()).toMatchObject({
    context: { window: 400_000, compactAt: 267_000 },
    cost: { usd: 0.19998 },
  });
});

test('a wrong call or an unreadable file exits 2 with one line', ({ scratch }) => {
  const utf16 = scratch.write('utf16.jsonl', Buffer.from(`\ufeff${new Transcript().prompt('Hi')}`, 'utf16le'));
  const calls = [
    [[], 'no command'],
    [['stats'], 'unknown command'],
    [['status'], 'no Claude Code conversation'],
    [['status', '--wide'], '--wide'],
    [['status', utf16, utf16], 'one transcript'],
    [['status', utf16, '--now', '5'], 'ISO'],
    [['status', 'missing.jsonl'], 'missing.jsonl'],
    [['status', scratch.workspace], 'not a file'],
    [['status', utf16], 'UTF-8'],
    [['status', scratch.write('other.json', '{\n"name": "app"\n}')], 'not a Claude Code transcript'],
  ];
  for (const [args, cause] of calls) {
    const { status, stdout, stderr } = runCli(scratch, args);
    expect([status, stdout, stderr.split('\n')], args.join(' ')).toEqual([2, '', [expect.stringContaining(cause), '']]);
  }
});
