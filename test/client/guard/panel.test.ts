import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { test } from '../../support/client-fixtures';
import { plainPdf } from '../../support/pdf';
import { gate } from '../../support/stand-in';
import { until } from '../../support/wait';
import {
  age,
  blackPng,
  draftsOf,
  factsOf,
  grow,
  install,
  LONG_TEXT,
  MANAGED,
  namedLogs,
  OPUS,
  question,
  questionsAsked,
  scriptLarge,
  withImage,
} from './support';

beforeEach(({ scratch, api }) => {
  install(scratch);
  scriptLarge(api);
});

/** Sends `content` twice: backing out must send nothing, and going on exactly one request. Returns the question. */
async function holdTwice(panel, api, content) {
  const before = api.received.length;
  panel.send(content);
  const first = await question(panel);
  first.choose(first.labels.at(-1));
  await panel.result();
  expect(api.received.length).toBe(before);

  panel.send(content);
  (await question(panel)).choose('Send');
  expect((await panel.result()).result).toBe('Answered.');
  expect(api.received.slice(before).map(({ kind }) => kind)).toEqual(['turn']);
  return first;
}

test('a large paste is held with its price, and backing out keeps it', async ({ api, claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));

  const { text, labels } = await holdTwice(panel, api, LONG_TEXT);

  expect(text).toMatch(/^This prompt adds up to 1\d\dk tokens, so it costs \$[12]\.\d\d\. Send it\?$/);
  expect(labels).toEqual(['Send', expect.stringMatching(/^Compact first \(\$\d\.\d\d in all\)$/), 'Keep editing']);
  expect(draftsOf(scratch).map(String)).toEqual([LONG_TEXT]);
  expect(panel.messages.find((message) => message.prompt_submit_outcome).content).toMatch(
    /Not sent\. It is saved in .*\.txt/,
  );
});

test('a large paste is held as the first prompt too, with nothing to compact', async ({ api, claude }) => {
  const panel = claude.panel(OPUS);
  panel.send(LONG_TEXT);

  const { text, labels } = await question(panel);

  expect(text).toMatch(/costs \$[01]\.\d\d/);
  expect(labels).toEqual(['Send', 'Keep editing']);
  expect(api.received).toEqual([]);
});

test('a panel that does not stamp what was typed is held too', async ({ claude }) => {
  const panel = claude.panel(OPUS);
  panel.origin = undefined;
  panel.send(LONG_TEXT);

  expect((await question(panel)).text).toMatch(/^This prompt adds/);
});

test('files named with @ are priced as the client adds them, and still go after a hold', async ({
  api,
  claude,
  scratch,
}) => {
  const panel = await grow(claude.panel(OPUS));
  const logs = namedLogs(scratch);
  scratch.write('refused.log', LONG_TEXT);
  await panel.prompt(`See @refused.log @missing.log ${logs.replaceAll('.log', '.log#L2-3')}`);
  expect(questionsAsked(panel)).toBe(0);

  const { text } = await holdTwice(panel, api, `Why? ${logs}`);

  const sent = JSON.stringify(api.requests().at(-1).body.messages).match(/connection reset/g).length;
  expect(sent).toBeGreaterThan(4300);
  expect(text).toMatch(/^This prompt adds up to 1\d\dk tokens, so it costs \$[12]\.\d\d/);
  await panel.prompt('Nothing named here');
  expect(questionsAsked(panel)).toBe(2);
});

test('under managed settings a switch is held at the very next send, and can be undone', async ({
  api,
  claude,
  scratch,
}) => {
  const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, ...MANAGED] }));
  await until('the facts of the last turn', () => factsOf(scratch, panel.sessionId)?.categories.length);
  await panel.choose({ model: 'fable' });
  const settings = readFileSync(join(scratch.config, 'settings.json'), 'utf8');

  panel.send('Go on');
  const asked = await question(panel);
  asked.choose('Switch back to Opus 5');
  await panel.result();
  await panel.result();
  await panel.prompt('Go on');

  expect(asked.text).toMatch(/^Fable 5\.2 has no cache yet, so 300k tokens cost \$4\.8\d/);
  expect(api.requests().map(({ body }) => body.model)).toEqual(Array(3).fill('claude-opus-5'));
  expect(questionsAsked(panel)).toBe(1);
  expect(readFileSync(join(scratch.config, 'settings.json'), 'utf8')).toBe(settings);
});

test.for(['Send', 'Compact first'])('%s is priced again when it is chosen', async (label, { api, claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  panel.send(LONG_TEXT);
  const asked = await question(panel);
  install(scratch, { models: { 'claude-opus-5': { input: 50, output: 250, cacheRead: 5 } } });
  asked.choose(label);

  if (label === 'Send') expect((await question(panel)).text).toMatch(/costs \$\d\d\.\d\d/);
  else expect((await panel.next('the notice', ({ subtype }) => subtype === 'ui_log')).text).toMatch(/price has risen/);
  expect(api.received.length).toBe(2);
});

test('a long PDF is held, and the guard still works with it in the transcript', async ({ claude }) => {
  const panel = await grow(claude.panel(OPUS));
  const source = { type: 'base64', media_type: 'application/pdf', data: plainPdf(60).toString('base64') };

  panel.send([
    { type: 'document', source },
    { type: 'text', text: 'Summarise' },
  ]);

  const asked = await question(panel);
  asked.choose('Send');
  await panel.result();
  panel.send(LONG_TEXT);

  expect(asked.text).toMatch(/adds up to \d{3}k tokens/);
  expect((await question(panel)).labels).toContain('Send');
});

test('an image is held on its expected cost, and backing out keeps it', async ({ api, claude, scratch }) => {
  const png = blackPng(1000, 1000);
  const panel = await grow(claude.panel(OPUS));
  await panel.prompt(withImage('Below the threshold', png));
  install(scratch, { thresholdUsd: 0.3 });

  const { text } = await holdTwice(panel, api, withImage('What is this?', png));

  expect(text).toMatch(/^About 3 in 25 images lose the cache, which costs \$3\.0\d/);
  expect(draftsOf(scratch)).toEqual(expect.arrayContaining([png, Buffer.from('What is this?')]));
});

test('a send on a cold cache is held as soon as the conversation is resumed', async ({ api, claude }) => {
  const earlier = await grow(claude.panel(OPUS));
  await earlier.close();
  age(await earlier.transcript());
  const panel = claude.panel({ args: ['--resume', earlier.sessionId] });

  const { text } = await holdTwice(panel, api, 'Where were we?');

  expect(text).toMatch(/^The cache has expired, so 300k tokens cost \$3\.0\d/);
  expect(panel.messages.find((message) => message.prompt_submit_outcome).content).toContain(
    'You wrote: Where were we?',
  );
  await panel.prompt('Warm again');
  expect(questionsAsked(panel)).toBe(2);
});

test('a model switch is held, and its rewrite is asked about once', async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));
  const switchTo = async (label) => {
    const answer = panel.choose({ model: 'sonnet' });
    const asked = await question(panel);
    asked.choose(label);
    return { ...asked, answer: await answer };
  };

  const kept = await switchTo('Keep the model');
  expect(kept.text).toMatch(/^On Sonnet 5\.6, the next send rewrites 300k tokens: \$1\.20\. Switch\?$/);
  expect(kept.labels).toEqual(['Switch', expect.stringMatching(/^Compact first \(\$0\.\d\d/), 'Keep the model']);
  expect(api.received.length).toBe(2);
  await panel.prompt('Still on Opus');
  await switchTo('Switch');
  await panel.prompt('Now on Sonnet');

  expect(api.received.slice(2).map(({ body }) => body.model)).toEqual(['claude-opus-5', 'claude-sonnet-5-6']);
  expect(questionsAsked(panel)).toBe(2);
});

test('a typed /model is asked about, not refused', async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));

  panel.send('/model sonnet');
  (await question(panel)).choose('Switch');
  await panel.result();
  await panel.prompt('Now on Sonnet');

  expect(api.requests().at(-1).body.model).toBe('claude-sonnet-5-6');
});

test('a typed effort change is held, and its rewrite is asked about once', async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));
  const change = async (label) => {
    panel.send('/effort low');
    const asked = await question(panel);
    asked.choose(label);
    await panel.result();
    await panel.prompt('Go on');
    return asked.text;
  };

  expect(await change('Keep the effort')).toMatch(/^At low effort, the next send rewrites 300k tokens: \$3\.00/);
  await change('Change');

  expect(api.received.slice(2).map(({ body }) => body.output_config.effort)).toEqual(['high', 'low']);
  expect(questionsAsked(panel)).toBe(2);
});

test("the panel's own effort control is held at the next send", async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));
  await panel.choose({ effortLevel: 'low' });

  expect((await holdTwice(panel, api, 'Go on')).text).toMatch(/^The effort has changed.*\$3\.0\d/);
  await panel.prompt('And on');
  expect(questionsAsked(panel)).toBe(2);
});

test('an effort change that keeps the cache is not held', async ({ api, claude }) => {
  const panel = await grow(claude.panel({ args: ['--model', 'claude-opus-5-6'] }));

  await panel.prompt('/effort low');
  await panel.prompt('Go on');

  expect(api.requests().length).toBe(3);
  expect(questionsAsked(panel)).toBe(0);
});

test('Compact first compacts, sends nothing, and does not ask again', async ({ api, claude }) => {
  const panel = await grow(claude.panel(OPUS));

  panel.send(LONG_TEXT);
  (await question(panel)).choose('Compact first');
  await panel.result();
  await panel.result();
  expect(api.received.slice(2).map(({ kind }) => kind)).toEqual(['compaction']);
  await panel.prompt(LONG_TEXT);

  expect(api.requests().length).toBe(3);
  expect(questionsAsked(panel)).toBe(1);
});

test('closing the question, typing an answer or stopping backs out', async ({ api, claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  const ways = [(asked) => asked.deny(), (asked) => asked.choose('hmm'), () => panel.control({ subtype: 'interrupt' })];

  for (const way of ways) {
    panel.send(LONG_TEXT);
    await way(await question(panel));
    await panel.result();
  }

  expect(api.received.length).toBe(2);
  await expect.poll(() => draftsOf(scratch).map(String).sort()).toEqual([LONG_TEXT, LONG_TEXT, `${LONG_TEXT} hmm`]);
});

test('a cheap prompt typed during a cold turn is not held', async ({ api, claude }) => {
  const earlier = await grow(claude.panel(OPUS));
  await earlier.close();
  age(await earlier.transcript());
  const hold = gate();
  api.script({ hold, usage: { write1h: 300_000 } });
  const panel = claude.panel({ args: ['--resume', earlier.sessionId] });
  panel.send('Where were we?');
  (await question(panel)).choose('Send');
  await api.waitForRequest(3);

  panel.send('And one more thing');
  hold.open();
  await api.waitForRequest(4);

  expect(questionsAsked(panel)).toBe(1);
});

test("the user's threshold, prices and language reach a running client", async ({ claude, scratch }) => {
  const panel = await grow(claude.panel(OPUS));
  install(scratch, { thresholdUsd: 5 });
  await panel.prompt(LONG_TEXT);
  const messages = { 'This prompt adds up to {0} tokens, so it costs {1}.': '보내면 약 {1}입니다.', Send: '보내기' };
  install(scratch, { thresholdUsd: 6, models: { 'claude-opus-5': { input: 50 } }, language: 'ko', messages });
  await until('the new settings', () => factsOf(scratch, panel.sessionId)?.thresholdUsd === 6);

  panel.send(LONG_TEXT);
  const { text, labels } = await question(panel);

  expect(text).toMatch(/^보내면 약 \$\d\d\.\d\d입니다\./);
  expect(labels[0]).toBe('보내기');
});

test('a switch is held from the live figures where no transcript is kept', async ({ claude }) => {
  const panel = await grow(claude.panel({ ...OPUS, args: [...OPUS.args, '--no-session-persistence'] }));

  panel.send('/model sonnet');

  expect((await question(panel)).text).toMatch(/rewrites 300k tokens: \$1\.20/);
});

test('a warm conversation that an older client began is held', async ({ claude }) => {
  const earlier = await grow(claude.panel(OPUS));
  await earlier.close();
  const path = await earlier.transcript();
  writeFileSync(path, readFileSync(path, 'utf8').replace(/"version":"[\d.]+"/g, '"version":"2.1.300"'));
  const panel = claude.panel({ args: ['--resume', earlier.sessionId] });

  panel.send('Go on');

  expect((await question(panel)).text).toMatch(/^The cache no longer matches.*\$3\.0\d/);
});
