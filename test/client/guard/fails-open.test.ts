import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { focusFile } from '../../../src/core/guard/focus';
import { runClient } from '../../support/client';
import { terminalTest, test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { toolUse } from '../../support/stand-in';
import { PATIENCE_MS, until } from '../../support/wait';
import { factsOf, grow, install, LONG_TEXT, OPUS, question, questionsAsked, scriptLarge } from './support';

beforeEach(({ api }) => scriptLarge(api));

function edit(folder, pattern, replacement) {
  const path = join(folder, 'hooks/register.js');
  const source = readFileSync(path, 'utf8');
  expect(source).toMatch(pattern);
  writeFileSync(path, source.replace(pattern, replacement));
}

const throwInHooks = (folder) => edit(folder, /(on\(".*async \(.*\) => \{)/g, '$1 throw new Error("broken");');

const DAMAGE = {
  'the code is cut short': (folder) => edit(folder, /function register[\s\S]*/, 'function regis'),
  'the code is missing': (folder) => rmSync(join(folder, 'hooks/register.js')),
  'the code throws as it loads': (folder) =>
    appendFileSync(join(folder, 'hooks/register.js'), 'throw new Error("broken");'),
  'every hook throws': throwInHooks,
  'pricing throws': (folder) => edit(folder, /(function quote\(.*\{)/, '$1 throw new Error("broken");'),
  'the manifest is damaged': (folder) => writeFileSync(join(folder, '.claude-plugin/plugin.json'), '{"na'),
  'the list of hooks is damaged': (folder) => writeFileSync(join(folder, 'hooks/hooks.json'), '\0\0'),
  'the settings are half written': (folder) => writeFileSync(join(folder, 'data/settings.json'), '{"format":1,"thr'),
  'the data folder is a file': (folder) => {
    rmSync(join(folder, 'data'), { recursive: true });
    writeFileSync(join(folder, 'data'), '');
  },
};

async function expectAllThrough(panel, api) {
  await grow(panel);
  await panel.prompt(LONG_TEXT);
  await panel.prompt('/effort low');
  expect((await panel.control({ subtype: 'set_model', model: 'sonnet' })).subtype).toBe('success');
  await panel.prompt('Go on');

  expect(api.requests().length).toBe(4);
  expect(api.requests().at(-1).body.model).toBe('claude-sonnet-5-6');
  expect(questionsAsked(panel)).toBe(0);
}

test('claude plugin validate passes, with no warning', async ({ api, scratch }) => {
  const { stdout } = await runClient({ api, scratch }, { args: ['plugin', 'validate', install(scratch)] });

  expect(stdout.trim()).toMatch(/Validation passed$/);
});

test.for(Object.keys(DAMAGE))('prompts and switches go through when %s', async (damage, { api, claude, scratch }) => {
  DAMAGE[damage](install(scratch));

  await expectAllThrough(claude.panel(OPUS), api);
});

// The client's log tells whether it had to give up on a hook, which takes it ten seconds each time.
test.for(['usage', 'model', 'stat', 'write'])(
  'prompts and switches go through when %s hangs',
  async (call, { api, claude, scratch }) => {
    const folder = install(scratch);
    const hang = 'await new Promise(() => {});';
    edit(folder, new RegExp(`\\n    ${call}: .*,`), `\n    ${call}: async () => { ${hang} },`);
    const log = join(scratch.root, 'debug.log');
    const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, '--debug-file', log] }));

    await panel.prompt('Go on');
    await panel.close();

    expect(api.requests().length).toBe(3);
    expect(readFileSync(log, 'utf8')).toMatch(/context-gauge@skills-dir session\.measure settled/);
    expect(readFileSync(log, 'utf8')).not.toMatch(/context-gauge.*(budget|timed out|timeout)/i);
  },
);

terminalTest(
  'in a terminal, prompts and switches go through when every hook throws',
  async ({ api, claude, scratch }) => {
    throwInHooks(install(scratch));
    const terminal = await claude.terminal(OPUS);

    await terminal.submit('/model sonnet');
    await terminal.waitFor('Set model to');
    terminal.paste(LONG_TEXT);
    await terminal.waitFor('Pasted text');
    await terminal.submit('Why?');

    expect((await api.waitForRequest(1)).body.model).toBe('claude-sonnet-5-6');
  },
);

test.for([
  ['a script drives the client', { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts' }, args: [] }],
  ['the mode allows no questions', { args: ['--permission-mode', 'dontAsk'] }],
])('nothing is held when %s', async ([, { env, args }], { api, claude, scratch }) => {
  install(scratch);

  await expectAllThrough(claude.panel({ env: { ...OPUS.env, ...env }, args: [...OPUS.args, ...args] }), api);
});

test("a rule against Claude's own questions does not stop the guard's", async ({ claude, scratch }) => {
  install(scratch);
  const panel = claude.panel({ ...OPUS, args: [...OPUS.args, '--disallowedTools', 'AskUserQuestion'] });

  panel.send(LONG_TEXT);

  expect((await question(panel)).labels).toContain('Send');
});

test('where the mode refuses a question, the guard says so', async ({ claude, scratch }) => {
  install(scratch);
  const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, '--permission-mode', 'dontAsk'] }));

  await panel.prompt(LONG_TEXT);

  const notice = await panel.next('the notice', (message) => message.subtype === 'ui_log');
  expect(notice.text).toMatch(/could not ask, so it went ahead\. This prompt adds .* \$[12]\.\d\d/);
  await expect.poll(() => factsOf(scratch, panel.sessionId).asks, { timeout: PATIENCE_MS }).toBe(false);
});

test("the panel's question does not time out while an editor window has the focus", async ({
  api,
  claude,
  scratch,
}) => {
  const mark = writeWithFolders(join(install(scratch, { waitSeconds: 1 }), focusFile(1)), '');
  const log = join(scratch.root, 'debug.log');
  const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, '--debug-file', log] }));
  panel.send(LONG_TEXT);
  await question(panel);
  await until('the wait to run out twice', () => readFileSync(log, 'utf8').split('has the focus').length > 2);
  expect(api.requests().length).toBe(2);

  rmSync(mark);

  const notice = await panel.next('the notice', (message) => message.subtype === 'ui_log');
  expect(notice.text).toMatch(/No answer in 1s, so it went ahead/);
  await api.waitForRequest(3);
});

test('a headless run is never held', async ({ api, claude, scratch }) => {
  install(scratch, { thresholdUsd: 0 });

  await claude.oneShot(LONG_TEXT.slice(0, 100_000), OPUS);

  expect(api.requests().length).toBe(1);
});

test("a background task's notification is never held", async ({ api, claude, scratch }) => {
  install(scratch);
  const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, '--allowedTools', 'Bash'] }));
  const done = join(scratch.workspace, 'done');
  const command = `until [ -d ${done} ]; do sleep 0.1; done`;
  api.script({ blocks: [toolUse('Bash', { command, run_in_background: true })], usage: { read: 300_000 } });
  await panel.prompt('Wait in the background');
  install(scratch, { thresholdUsd: 0 });

  mkdirSync(done);

  expect(JSON.stringify((await api.waitForRequest(5)).body.messages)).toContain('task-notification');
  expect(questionsAsked(panel)).toBe(0);
});

test('with no answer in time, or an empty one, the action goes on', async ({ api, claude, scratch }) => {
  install(scratch, { waitSeconds: 1 });
  const panel = await grow(claude.panel(OPUS));

  panel.send(LONG_TEXT);
  (await question(panel)).allow();
  await panel.result();
  await panel.prompt(LONG_TEXT);
  await panel.control({ subtype: 'set_model', model: 'sonnet' });
  await panel.prompt('Go on');

  expect(questionsAsked(panel)).toBe(3);
  expect(panel.messages.filter(({ type }) => type === 'control_cancel_request').length).toBe(2);
  expect(
    api
      .requests()
      .map(({ body }) => body.model)
      .slice(2),
  ).toEqual(['claude-opus-5', 'claude-opus-5', 'claude-sonnet-5-6']);
});

test('a client that is too old says so, and holds nothing', async ({ api, claude, scratch }) => {
  edit(install(scratch), /MIN_CLIENT = "[\d.]+"/, 'MIN_CLIENT = "9.0.0"');
  const panel = claude.panel(OPUS);

  await expectAllThrough(panel, api);

  const notice = await panel.next('the notice', (message) => message.subtype === 'ui_log');
  expect(notice.text).toMatch(/The guard needs Claude Code 9\.0\.0 or later, and this is 2\.1\.\d+/);
});
