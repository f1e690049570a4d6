import { expect } from 'vitest';
import { cacheOutlook } from '../../../src/core/cost/cache';
import { ModelTable } from '../../../src/core/pricing/models';
import { readConversation } from '../../../src/sessions/reader';
import { readRecords } from '../../support/client';
import { terminalTest, test } from '../../support/client-fixtures';
import { gate, toolUse } from '../../support/stand-in';
import { until } from '../../support/wait';

const models = new ModelTable();
/** The client asks Anthropic whether fast mode is available, which a stand-in cannot answer. */
const FAST = { CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK: '1' };
const WARM = { usage: { read: 20_000, write1h: 100 } };
const PIXEL = {
  type: 'image',
  source: {
    type: 'base64',
    media_type: 'image/png',
    data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  },
};

const stateOf = (transcript) => readConversation(transcript, { models }).snapshot().main;
function gaugeOf(transcript) {
  const state = stateOf(transcript);
  const { state: warmth, cause } = cacheOutlook(state, Date.now(), models);
  return { ...state.setup, requests: state.requests, cache: warmth === 'cold' ? cause : warmth };
}
const shows = (transcript, expected) =>
  expect.poll(() => gaugeOf(transcript), { timeout: 30_000 }).toMatchObject(expected);
const written = (transcript, words) => until(words, () => JSON.stringify(readRecords(transcript)).includes(words));

test('commands in the panel show before the request that pays for them', async ({ api, claude }) => {
  const panel = claude.panel({ args: ['--model', 'claude-opus-4-8'], env: FAST });
  await panel.prompt('Start.');
  const transcript = await panel.transcript();
  for (const [command, expected] of [
    ['/model sonnet', { model: 'claude-sonnet-5-6', cache: 'model' }],
    ['/fast on', { model: 'claude-opus-5-5', fast: true, cache: 'model' }],
    ['/model claude-sonnet-4-6[1m]', { model: 'claude-sonnet-4-6[1m]', fast: false }],
    ['/model homegrown', { model: 'homegrown' }],
    ['/fast off', { fast: false }],
    ['/model claude-opus-4-8', { model: 'claude-opus-4-8', cache: 'warm' }],
    ['/effort low', { effort: 'low', cache: 'effort' }],
    ['/effort high', { effort: 'high', cache: 'warm' }],
    ['/fast on', { model: 'claude-opus-4-8', cache: 'fast' }],
  ]) {
    await panel.prompt(command);
    await shows(transcript, expected);
  }
  for (const [model, id] of [
    ['haiku', 'claude-haiku-5-5'],
    ['default', 'claude-opus-5-6'],
  ]) {
    // The picker's choice is written only with the next prompt.
    await panel.control({ subtype: 'set_model', model });
    const hold = gate();
    api.script({ ...WARM, hold });
    panel.send('Go on.');
    await shows(transcript, { model: id, cache: 'model' });
    hold.open();
    await panel.result();
  }
});

terminalTest('commands in the terminal show, and cancelled ones change nothing', async ({ claude }) => {
  const terminal = await claude.terminal({ args: ['--model', 'claude-opus-4-8'], env: FAST });
  await terminal.submit('Start.');
  const transcript = await terminal.transcript();
  await shows(transcript, { requests: 1 });
  const unchanged = { model: 'claude-opus-4-8', effort: 'high', fast: false, cache: 'warm' };
  for (const [command, key, output, expected] of [
    ['/model sonnet', 'Escape', 'Kept model as', unchanged],
    ['/effort low', 'Escape', 'Kept effort level', unchanged],
    ['/fast', 'Escape', 'Kept Fast mode', unchanged],
    ['/effort low', 'Enter', 'Set effort level', { effort: 'low', cache: 'effort' }],
  ]) {
    await terminal.submit(command);
    await terminal.waitFor('esc to cancel');
    terminal.press(key);
    await written(transcript, output);
    await shows(transcript, expected);
  }
  await terminal.submit('/model sonnet');
  await shows(transcript, { model: 'claude-sonnet-5-6', cache: 'model' });
  await terminal.submit('/fast on');
  await shows(transcript, { model: 'claude-opus-5-5', fast: true });
});

terminalTest('titles, suggestions and subagents leave no request record in the main file', async ({ api, claude }) => {
  const agent = toolUse('Agent', {
    description: 'Look',
    prompt: 'Look.',
    subagent_type: 'general-purpose',
    model: 'haiku',
  });
  api.defaults.turn = WARM;
  api.script({ ...WARM, blocks: [agent] });
  const terminal = await claude.terminal({
    args: ['--allowedTools', 'Agent'],
    env: { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: '1' },
  });
  await terminal.submit('Find out why the build is slow.');
  await api.waitForRequest(1, 'subagent');
  await until(
    'a title and a suggestion',
    () => new Set(api.requests('side').map(({ body }) => !body.tools?.length)).size > 1,
  );
  const transcript = await terminal.transcript();
  const recorded = () => readRecords(transcript).filter((record) => record.type === 'api-request').length;
  await expect.poll(() => recorded() - api.requests().length, { timeout: 30_000 }).toBe(0);
  await shows(transcript, { model: 'claude-opus-5-6', cache: 'warm' });
});

test('a loaded tool and a resume leave the cached prefix as it is', async ({ api, claude }) => {
  const hold = gate();
  api.script(
    { ...WARM, blocks: [toolUse('ToolSearch', { query: 'select:WebFetch', max_results: 1 })] },
    { ...WARM, hold },
  );
  const panel = claude.panel();
  panel.send('Load it.');
  const transcript = await panel.transcript();
  const shapes = () =>
    readRecords(transcript)
      .filter((record) => record.type === 'api-request')
      .map((record) => record.shapeHash);
  await until('a second shape', () => new Set(shapes()).size === 2);
  expect(gaugeOf(transcript).cache).toBe('warm');
  hold.open();
  await panel.result();
  await panel.close();

  await claude.panel({ args: ['--resume', panel.sessionId] }).prompt('Again.');
  const [before, after] = api.requests().slice(-2);
  expect([after.body.tools, after.body.system.at(-1)]).toEqual([before.body.tools, before.body.system.at(-1)]);
});

test.for([
  ['claude-haiku-4-5', [100, 1, 20, 1]],
  ['claude-opus-5-6', [300, 300, 1, 30]],
])('on %s we count the images that the client really sends', async ([model, pastes], { api, claude }) => {
  const panel = claude.panel({ args: ['--model', model] });
  for (const [index, count] of pastes.entries()) {
    await panel.prompt([...Array(count).fill(PIXEL), { type: 'text', text: 'Look.' }]);
    const transcript = await panel.transcript();
    await shows(transcript, { requests: index + 1 });
    const sent = JSON.stringify(api.requests()[index].body.messages).split('"type":"image"').length - 1;
    expect(stateOf(transcript).images.count).toBe(sent);
  }
});
