import { beforeEach, expect } from 'vitest';
import { terminalTest as test } from '../../support/client-fixtures';
import { age, blackPng, grow, install, LONG_TEXT, OPUS, pick, scriptLarge } from './support';

beforeEach(({ scratch, api }) => {
  install(scratch);
  scriptLarge(api);
});

async function largeTerminal(claude) {
  const terminal = await claude.terminal(OPUS);
  await terminal.submit('Hello');
  await terminal.waitFor('OK.');
  await terminal.submit('Read the whole project');
  await terminal.waitFor(/Grown\.[\s\S]*done/);
  return terminal;
}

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

  expect(screen).toMatch(/Sending this costs about \$[12]\.\d\d\..*1\. Send 2\. Compact first 3\. Keep editing/);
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

  expect(screen).toMatch(/The pasted image adds 1\.3k tokens.*\$3\.0\d/);
  expect(sent.match(/"type":"image"/g).length).toBe(1);
});

test('a send on a cold cache is held with its price', async ({ api, claude }) => {
  const earlier = await grow(claude.panel(OPUS));
  await earlier.close();
  age(await earlier.transcript());
  const terminal = await claude.terminal({ args: ['--resume', earlier.sessionId] });
  await terminal.submit('Where were we?');

  const { screen, sent } = await holdTwice(terminal, api);

  expect(screen).toMatch(/costs about \$3\.0\d\. The cache has expired/);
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

test('a question that nobody answers is taken down, and the prompt goes on', async ({ api, claude, scratch }) => {
  install(scratch, { waitSeconds: 2 });
  const terminal = await largeTerminal(claude);
  terminal.paste(LONG_TEXT);
  await terminal.waitFor('Pasted text');
  await terminal.submit('Why?');

  expect(await terminal.waitFor('Answered.')).not.toContain('Keep editing');
  expect(paidFor(api).length).toBe(3);
});
