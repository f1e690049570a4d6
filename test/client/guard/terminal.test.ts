import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect } from 'vitest';
import { terminalTest as test } from '../../support/client-fixtures';
import { toolUse } from '../../support/stand-in';
import {
  age,
  blackPng,
  draftsOf,
  grow,
  growInTerminal,
  highlight,
  install,
  LONG_TEXT,
  OPUS,
  pick,
  scriptLarge,
} from './support';

beforeEach(({ scratch, api }) => {
  install(scratch);
  scriptLarge(api);
});

const largeTerminal = async (claude, options) => growInTerminal(await claude.terminal({ ...OPUS, ...options }));

/** Waits for a dialog, and returns the screen with wrapped lines joined. */
const dialog = async (terminal) => (await terminal.waitFor(/❯ 1\.[\s\S]*esc to cancel/i)).replace(/[\s│]+/g, ' ');

const paidFor = (api) => api.received.filter(({ kind }) => kind !== 'side').map(({ kind }) => kind);

/** With a prompt submitted: backing out must send nothing, and Enter on the restored prompt exactly one request. */
async function holdTwice(terminal, api) {
  const screen = await dialog(terminal);
  await pick(terminal, 'Keep editing');
  await terminal.waitFor('Not sent.');
  expect(paidFor(api)).toEqual(['turn', 'turn']);

  terminal.press('Enter');
  await dialog(terminal);
  await pick(terminal, 'Send');
  await terminal.waitFor('Answered.');
  expect(paidFor(api)).toEqual(['turn', 'turn', 'turn']);
  return { screen, sent: JSON.stringify(api.requests().at(-1).body.messages) };
}

test('a large paste is held with its price, and comes back whole', async ({ api, claude }) => {
  const terminal = await largeTerminal(claude);
  terminal.paste(LONG_TEXT);
  await terminal.waitFor('Pasted text');
  await terminal.submit('Why?');

  const { screen, sent } = await holdTwice(terminal, api);

  expect(screen).toMatch(/so it costs \$[12]\.\d\d\. Send it\? ❯ 1\. Send 2\. Compact first \(.*\) 3\. Keep editing/);
  expect(sent.match(/connection reset/g).length).toBe(4000);
  expect(sent.match(/Why\?/g).length).toBe(1);
});

test('an image is held with its price, and comes back', async ({ api, claude, scratch }) => {
  install(scratch, { thresholdUsd: 0.3 });
  const terminal = await largeTerminal(claude);
  terminal.paste(scratch.write('shot.png', blackPng(1000, 1000)));
  await terminal.waitFor('[Image #1]');
  await terminal.submit('What is this?');

  const { screen, sent } = await holdTwice(terminal, api);

  expect(screen).toMatch(/images lose the cache, which costs \$3\.0\d/);
  expect(sent.match(/"type":"image"/g).length).toBe(1);
});

test('a send on a cold cache is held with its price', async ({ api, claude }) => {
  const earlier = await grow(claude.panel(OPUS));
  await earlier.close();
  age(await earlier.transcript());
  const terminal = await claude.terminal({ args: ['--resume', earlier.sessionId] });
  await terminal.submit('Where were we?');

  const { screen, sent } = await holdTwice(terminal, api);

  expect(screen).toMatch(/The cache has expired, so 300k tokens cost \$3\.0\d/);
  expect(sent.match(/Where were we\?/g).length).toBe(1);
});

test("a model switch shows its price in the client's confirmation, once", async ({ api, claude }) => {
  const terminal = await largeTerminal(claude);

  await terminal.submit('/model sonnet');
  expect(await dialog(terminal)).toMatch(/On Sonnet 5\.6, the next send rewrites 300k tokens: \$1\.20\./);
  await pick(terminal, 'No');
  await terminal.waitFor('Kept model');
  expect(paidFor(api).length).toBe(2);
  await terminal.submit('/model sonnet');
  await dialog(terminal);
  await pick(terminal, 'Yes');
  await terminal.waitFor('Set model to');
  await terminal.submit('Go on');
  await terminal.waitFor('Answered.');

  expect(api.requests().map(({ body }) => body.model)).toEqual(['claude-opus-5', 'claude-opus-5', 'claude-sonnet-5-6']);
});

test("an effort change shows its price above the client's confirmation, once", async ({ api, claude }) => {
  const terminal = await largeTerminal(claude);

  await terminal.submit('/effort low');
  expect(await dialog(terminal)).toMatch(/At low effort, the next send rewrites 300k tokens: \$3\.00\./);
  await pick(terminal, 'No');
  await terminal.waitFor('Kept effort');
  expect(paidFor(api).length).toBe(2);
  await terminal.submit('/effort low');
  await dialog(terminal);
  await pick(terminal, 'Yes');
  await terminal.waitFor('Set effort level');
  await terminal.submit('Go on');
  await terminal.waitFor('Answered.');

  expect(api.requests().map(({ body }) => body.output_config.effort)).toEqual(['high', 'high', 'low']);
});

test('Escape backs out, and Compact first leaves the prompt ready to send', async ({ api, claude }) => {
  const terminal = await largeTerminal(claude);
  terminal.paste(LONG_TEXT);
  await terminal.waitFor('Pasted text');
  await terminal.submit('Why?');
  await dialog(terminal);
  terminal.press('Escape');
  await terminal.waitFor('Not sent.');

  terminal.press('Enter');
  await dialog(terminal);
  await pick(terminal, 'Compact first');
  await terminal.waitFor('Compacted');
  expect(paidFor(api)).toEqual(['turn', 'turn', 'compaction']);
  terminal.press('Enter');

  const { body } = await api.waitForRequest(3);
  expect(JSON.stringify(body.messages).match(/connection reset/g).length).toBe(4000);
});

async function heldPaste(claude, options) {
  const terminal = await largeTerminal(claude, options);
  terminal.paste(LONG_TEXT);
  await terminal.waitFor('Pasted text');
  await terminal.submit('Why?');
  return terminal;
}

test('a question shows all its options in a small terminal', async ({ claude }) => {
  const terminal = await heldPaste(claude, { size: { columns: 80, rows: 14 } });

  expect(await terminal.waitFor(/esc to cancel/)).toMatch(/\n *This prompt.*Send it\? *\n[\s\S]*3\. Keep editing/);
});

test('a question that nobody answers is taken down, and the prompt goes on with a line', async ({
  api,
  claude,
  scratch,
}) => {
  install(scratch, { waitSeconds: 2 });
  const asks = toolUse('Bash', { command: 'echo "limit=$CLAUDE_AFK_TIMEOUT_MS."' });
  const terminal = await heldPaste(claude, { args: [...OPUS.args, '--allowedTools', 'Bash'] });
  api.script({ blocks: [asks], usage: { read: 300_000 } });

  await terminal.waitFor('Answered.');
  const screen = await terminal.waitFor('No answer');

  expect(screen).not.toContain('Keep editing');
  expect(screen).toMatch(/No answer in 2s, so it went ahead\. This prompt adds .* \$[12]\.\d\d/);
  // Claude's own questions would have the limit too, were it still set.
  expect(JSON.stringify(api.requests().at(-1).body.messages)).toContain('limit=.');
});

test('nothing is sent while an answer is typed, and the answer joins the prompt', async ({ api, claude, scratch }) => {
  install(scratch, { waitSeconds: 4 });
  const terminal = await heldPaste(claude);
  await highlight(terminal, 'Type something');
  for (const letter of 'see line nine') {
    terminal.type(letter);
    await sleep(500);
  }
  terminal.press('Enter');

  await terminal.waitFor(/Not sent\.[\s\S]*❯\s\[Pasted text.*Why\? see line nine/);
  expect(paidFor(api).length).toBe(2);
  expect(draftsOf(scratch).map(String)).toEqual([expect.stringMatching(/reset by peer[\s\S]*Why\? see line nine$/)]);
});

test('a question that was touched and then left sends nothing', async ({ api, claude, scratch }) => {
  install(scratch, { waitSeconds: 4 });
  const terminal = await heldPaste(claude);
  await terminal.waitFor('auto-continue in 2s');
  terminal.press('Down');

  await terminal.waitFor(/Not sent\.[\s\S]*❯\s\[Pasted text.*Why\?/);
  expect(paidFor(api).length).toBe(2);
});

test("Alt+P switches, and the send is held with a way back that keeps the user's default", async ({
  api,
  claude,
  scratch,
}) => {
  const terminal = await largeTerminal(claude, { args: ['--model', 'opus'] });
  terminal.type('my draft');
  await terminal.waitFor('my draft');
  terminal.press('M-p');
  await pick(terminal, 'Fable');
  await terminal.waitFor('Model set to fable');
  const settings = readFileSync(join(scratch.config, 'settings.json'), 'utf8');

  terminal.press('Enter');
  expect(await dialog(terminal)).toMatch(/Fable 5\.2 has no cache yet, so 300k tokens cost \$4\.8\d/);
  await pick(terminal, 'Switch back to Opus 5.6');
  await terminal.waitFor(/Choose Opus 5\.6, and press s\.[\s\S]*Select model/);
  await pick(terminal, 'Opus', 's');
  await terminal.waitFor(/for this session only[\s\S]*❯\smy draft/);
  terminal.press('Enter');

  expect((await api.waitForRequest(3)).body.model).toBe('claude-opus-5-6');
  expect(readFileSync(join(scratch.config, 'settings.json'), 'utf8')).toBe(settings);
});

test('a switch that was refused is asked about when it is made another way', async ({ claude }) => {
  const terminal = await largeTerminal(claude);
  await terminal.submit('/model fable');
  await pick(terminal, 'No');
  await terminal.waitFor('Kept model');
  terminal.press('M-p');
  await pick(terminal, 'Fable');
  await terminal.submit('Go on');

  expect(await dialog(terminal)).toMatch(/Fable 5\.2 has no cache yet.* 1\. Send 2\. Keep editing/);
});
