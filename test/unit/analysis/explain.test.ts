import { spawnSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { CLI } from '../../support/build';
import { createScratch } from '../../support/scratch';
import { Talk } from './talk';

const scratch = createScratch();
afterAll(scratch.dispose);

const explain = (...args) =>
  spawnSync(process.execPath, [CLI, 'explain', ...args], {
    env: scratch.env,
    cwd: scratch.workspace,
    encoding: 'utf8',
  });
const hostile = '\u001b]0;title\u0007\u001b[2J';
const talk = Talk.from(100_000)
  .say(`Fix ${hostile}`)
  .call([`mcp__${hostile}`, 12_000, { file_path: `/a${hostile}.ts` }]);
const file = scratch.write('talk.jsonl', String(talk.answer().wait(4000).say().answer({ read: 0, id: 'msg_cold' })));

test('--json gives the composition, the misses and the findings', () => {
  const { composition, misses, findings, whatIf } = JSON.parse(explain(file, '--json').stdout);
  expect(composition.tokens).toBe(talk.state().context.tokens);
  expect(misses).toMatchObject([
    {
      requestId: 'msg_cold',
      cause: 'expiry',
      certainty: 'certain',
      tokens: 112_210,
      extraUsd: expect.closeTo(0.875, 3),
    },
  ]);
  expect(findings[0]).toMatchObject({ kind: 'avoidableMisses', remedy: expect.stringContaining('/compact') });
  expect(whatIf.map(({ policy }) => policy.kind)).toEqual(['compactAt', 'clearResults', 'capOutput']);
});

test('options choose the replays', () => {
  const { whatIf } = JSON.parse(
    explain(file, '--json', '--compact-at', '0.1M', '--keep', '0', '--cap-response', '9k').stdout,
  );
  expect(whatIf.map(({ policy }) => policy)).toEqual([
    { kind: 'compactAt', tokens: 100_000 },
    { kind: 'clearResults', keep: 0, aboveTokens: 100_000 },
    { kind: 'capOutput', responseCharacters: 9000 },
  ]);
});

test('the tables show transcript text as text', () => {
  const { stdout } = explain(file);
  expect(stdout).toMatch(/expiry \(idle 66m\).*112,210.*\$0\.88/);
  expect(stdout).toContain('mcp__␛]0;title');
  expect(stdout).not.toContain('\u001b');
});

test.for([
  [['--compact-at', 'soon'], "--compact-at takes a number such as 20000 or 200k, not 'soon'"],
  [['--cap-result', '0'], '--cap-result takes a number'],
  [['missing.jsonl'], 'missing.jsonl'],
  [[], 'no Claude Code conversation'],
])('%j exits 2 with one line', ([args, message]) => {
  const { status, stdout, stderr } = explain(...args);
  expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringContaining(message)]]);
});
