import { expect } from 'vitest';
import { readRecords } from '../support/client';
import { terminalTest, test } from '../support/client-fixtures';
import { gate, pause, thinking, toolUse } from '../support/stand-in';
import { until } from '../support/wait';

test('the client records and prices the usage that the stand-in chose', async ({ api, claude }) => {
  api.script({ usage: { input: 1000, output: 2000, read: 300_000, write5m: 10_000, write1h: 20_000 } });

  const { result, transcript } = await claude.oneShot('Hello', { args: ['--model', 'claude-opus-5-6'] });

  expect(result.total_cost_usd).toBeCloseTo(0.004 + 0.04 + 0.06 + 0.05 + 0.16);
  expect(readRecords(transcript).find((record) => record.type === 'assistant').message.usage).toMatchObject({
    cache_read_input_tokens: 300_000,
    cache_creation: { ephemeral_5m_input_tokens: 10_000, ephemeral_1h_input_tokens: 20_000 },
  });
});

test('a pause puts a tool result between the records of one response', async ({ api, claude, scratch }) => {
  const read = (name) => toolUse('Read', { file_path: scratch.write(name, `text of ${name}`) });
  const panel = claude.panel();
  const firstResult = () => panel.next('a tool result', (message) => message.type === 'user');
  api.script({ blocks: [thinking(), read('a.txt'), pause(firstResult), read('b.txt')] });

  await panel.prompt('Read both');
  await panel.close();

  const blocks = readRecords(await panel.transcript())
    .filter((record) => ['user', 'assistant'].includes(record.type) && Array.isArray(record.message.content))
    .map((record) => record.message.content[0].type);
  expect(blocks).toEqual(['thinking', 'tool_use', 'tool_result', 'tool_use', 'tool_result', 'text']);
});

test('model switches, permissions and compaction leave the script in step', async ({ api, claude, scratch }) => {
  const write = toolUse('Write', { file_path: `${scratch.workspace}/new.txt`, content: 'text' });
  api.script({ blocks: [write] }, { blocks: ['Written.'] }, { blocks: ['Still here.'] });
  const panel = claude.panel();

  await panel.control({ subtype: 'set_model', model: 'claude-sonnet-5-6' });
  panel.send('Write a file');
  const permission = await panel.permissionRequest();
  expect(permission.tool).toBe('Write');
  permission.allow();
  expect((await panel.result()).result).toBe('Written.');
  await panel.prompt('/compact');
  expect((await panel.prompt('And now?')).result).toBe('Still here.');

  expect(api.received.map(({ kind }) => kind)).toEqual(['side', 'turn', 'turn', 'compaction', 'turn']);
  expect(api.requests().at(-1).body.model).toBe('claude-sonnet-5-6');
});

test('the answer to a question reaches the model', async ({ api, claude }) => {
  const options = ['Red', 'Green'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
  api.script({ blocks: [toolUse('AskUserQuestion', { questions })] });
  const panel = claude.panel();

  panel.send('Ask me');
  (await panel.permissionRequest()).choose('Green');

  const { body } = await api.waitForRequest(2);
  expect(body.messages.findLast(({ role }) => role === 'user').content[0].content).toContain('"Which colour?"="Green"');
});

test('a subagent has a script of its own', async ({ api, claude }) => {
  api.script({ blocks: [toolUse('Agent', { description: 'Look', prompt: 'Look around' })] });
  api.scriptFor('subagent', { blocks: ['Nothing to see.'] });

  claude.panel({ args: ['--allowedTools', 'Agent'] }).send('Delegate');

  const reported = () => api.requests().find(({ body }) => JSON.stringify(body.messages).includes('Nothing to see.'));
  await until('the report to reach the main conversation', reported);
  expect(JSON.stringify(api.requests('subagent')[0].body.messages)).toContain('Look around');
});

test('token counting can answer, be missing, or fail', async ({ api }) => {
  const count = (mode) => {
    api.countTokens = mode;
    return fetch(`${api.url}/v1/messages/count_tokens`, { method: 'POST', body: '{"messages":[]}' });
  };

  expect(await (await count(() => 42)).json()).toEqual({ input_tokens: 42 });
  expect((await count('missing')).status).toBe(404);
  expect((await count('failing')).status).toBe(500);
});

terminalTest('a terminal sends what was pasted and typed, and waits for a held reply', async ({ api, claude }) => {
  const hold = gate();
  api.script({ hold, blocks: ['Released.'] });
  const terminal = await claude.terminal();

  terminal.paste('pasted words, ');
  await terminal.submit('typed words');
  const { body } = await api.waitForRequest(1);
  expect(JSON.stringify(body.messages)).toContain('pasted words, typed words');
  expect(terminal.screen()).not.toContain('Released.');
  hold.open();
  await terminal.waitFor('Released.');

  const transcript = await terminal.transcript();
  const reply = await until('the reply', () => readRecords(transcript).find((record) => record.type === 'assistant'));
  expect(reply).toMatchObject({ entrypoint: 'cli', message: { content: [{ text: 'Released.' }] } });
});
