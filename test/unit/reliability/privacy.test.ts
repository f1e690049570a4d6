import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { writeDemo } from '../../../tools/demo/demo';
import { CLI } from '../../support/build';
import { test as anywhere } from '../../support/client-fixtures';
import { traceIn } from '../../support/trace';

const test = anywhere.skipIf(process.platform !== 'linux');

function run(trace, args, options) {
  const [program, ...prefix] = trace.prefix;
  const { status, error, stderr } = spawnSync(program, [...prefix, process.execPath, ...args], options);
  expect(error ?? status, `strace is needed. ${stderr}`).toBe(0);
}

test("no command opens a connection or a credential, or writes in Claude Code's folder", ({ scratch, api }) => {
  const { transcript, workspace } = writeDemo(scratch, { days: 2 });
  const trace = traceIn(scratch);
  const env = { ...scratch.env, ANTHROPIC_API_KEY: 'made-up', ANTHROPIC_BASE_URL: api.url };
  const file = scratch.write('notes.md', 'Some words');
  for (const args of [
    ['status'],
    ['report'],
    ['explain'],
    ['estimate', file],
    ['backtest', transcript],
    ['guard', 'status'],
  ]) {
    run(trace, [CLI, ...args], { env, cwd: workspace });
  }
  expect(trace.opened(transcript)).toBe(true);
  expect(trace.breaches()).toEqual([]);
});

test('the trace would show each kind of breach', ({ scratch, api }) => {
  const trace = traceIn(scratch);
  const script = `fs.readFileSync('${scratch.config}/.credentials.json');
    fs.mkdirSync('${scratch.config}/new');
    net.connect(${new URL(api.url).port}, '127.0.0.1', () => process.exit());`;
  run(trace, ['-e', script], { env: scratch.env });
  expect(trace.breaches().map((call) => call.slice(0, 4))).toEqual(['open', 'mkdi', 'conn']);
});
