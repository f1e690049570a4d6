import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { apiModelOf, isSafeAddress } from '../../../src/core/files/exact';
import { ModelTable } from '../../../src/core/pricing/models';
import { CLI } from '../../support/build';
import { test } from '../../support/client-fixtures';
import { plainPdf } from '../../support/pdf';
import { pngBytes } from '../../support/transcript';
import { estimate } from './cli-support';

const KEY = 'made-up-key-4711';

function exactly(scratch, url, args = [], env = {}) {
  scratch.write('a.txt', '\ufeffOne line.\r\nAnother.\r\n');
  return estimate(scratch, ['a.txt', '--exact', '--json', ...args], {
    env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ...env },
  });
}

async function serverThat(answer) {
  const server = createServer((request, response) => request.resume().on('end', () => answer(response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const json = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

test('it says what it sends, and sends each input as its own kind', async ({ scratch, api }) => {
  api.countTokens = () => 4242;
  scratch.write('b.png', pngBytes(10, 10));
  scratch.write('c.pdf', plainPdf(1));
  const { rows, stderr } = await exactly(scratch, api.url, ['b.png', 'c.pdf', '--model', 'claude-opus-4-6[1m]']);
  expect(rows).toMatchObject(Array(3).fill({ tokens: 4242, upper: 4242, exact: true }));
  expect(stderr).toBe(`The whole content of 3 files (1 KB) and your API key are sent to ${api.url}.\n`);
  expect(api.received.map(({ kind, body }) => [kind, body.model, ...body.messages[0].content])).toMatchObject([
    ['count', 'claude-opus-4-6', { type: 'text', text: 'One line.\nAnother.\n' }],
    [
      'count',
      'claude-opus-4-6',
      { type: 'image', source: { media_type: 'image/png', data: pngBytes(10, 10).toString('base64') } },
    ],
    ['count', 'claude-opus-4-6', { type: 'document', source: { media_type: 'application/pdf' } }],
  ]);
});

test('nothing is sent without --exact', async ({ scratch, api }) => {
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: api.url };
  expect((await estimate(scratch, ['-', '--json'], { env, input: ['text'] })).rows).toHaveLength(1);
  expect(api.received).toEqual([]);
});

test('no credential but the key is used, and the key is never printed', async ({ scratch, api }) => {
  const env = {
    ANTHROPIC_AUTH_TOKEN: 'other',
    ANTHROPIC_CUSTOM_HEADERS: 'authorization: other\nx-api-key: other',
    ANTHROPIC_PROFILE: 'other',
    ANTHROPIC_LOG: 'debug',
  };
  const keyless = await exactly(scratch, api.url, [], { ...env, ANTHROPIC_API_KEY: '' });
  expect(keyless).toMatchObject({
    code: 0,
    rows: [{ exact: false }],
    stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  expect(api.received).toEqual([]);

  const { stdout, stderr } = await exactly(scratch, api.url, [], env);
  expect(api.received[0].headers['x-api-key']).toBe(KEY);
  expect(JSON.stringify(api.received[0].headers)).not.toContain('other');
  expect(stdout + stderr).not.toContain(KEY);
});

test.for([
  ['claude-opus-5-6', 'claude-haiku-5-5'],
  ['claude-opus-4-5', 'claude-haiku-4-5'],
])('without the endpoint, %s is counted on %s, and only with the flag', async ([model, cheapest], { scratch, api }) => {
  api.countTokens = 'missing';
  api.scriptFor('side', { usage: { input: 10, read: 20, write5m: 30, output: 1 } });
  const offered = await exactly(scratch, api.url, ['--model', model]);
  expect(offered).toMatchObject({
    code: 0,
    rows: [{ exact: false }],
    stderr: expect.stringMatching(/is billed.*--allow-billed/),
  });
  expect(api.requests('side')).toEqual([]);

  expect((await exactly(scratch, api.url, ['--model', model, '--allow-billed'])).rows).toMatchObject([
    { tokens: 60, exact: true },
  ]);
  expect(api.requests('side')).toMatchObject([{ body: { model: cheapest, max_tokens: 1 } }]);
});

test('a billed request that fails is not repeated', async ({ scratch, api }) => {
  api.countTokens = 'missing';
  api.defaults.side = { error: { status: 500 } };
  scratch.write('b.txt', 'more');
  expect((await exactly(scratch, api.url, ['b.txt', '--allow-billed'])).rows).toMatchObject([
    { exact: false },
    { exact: false },
  ]);
  expect(api.requests('side')).toHaveLength(1);
});

test.for([
  ['was not accepted', json(401, {})],
  ['answered 403: [key] is barred', json(403, { error: { message: `${KEY} is barred` } })],
  ['answered 404: model: gone', json(404, { error: { message: 'model: gone' } })],
  ['answered 500', json(500, {})],
  ['held no token count', json(200, { input_tokens: -3 })],
  ['held no token count', (response) => response.end('<html>Sign in</html>')],
  ['could not be reached', (response) => response.destroy()],
])('the estimate stands when the API %s', async ([reason, answer], { scratch }) => {
  const { code, rows, stderr } = await exactly(scratch, await serverThat(answer), ['--allow-billed']);
  expect({ code, rows }).toEqual({ code: 0, rows: (await estimate(scratch, ['a.txt', '--json'])).rows });
  expect(stderr).toContain(reason);
  expect(stderr).not.toMatch(new RegExp(`${KEY}|billed`));
});

test('an input that the API refuses does not stop the next', async ({ scratch }) => {
  const answers = [json(400, {}), json(200, { input_tokens: 9 })];
  scratch.write('b.txt', 'more');
  const { rows } = await exactly(scratch, await serverThat((response) => answers.shift()(response)), ['b.txt']);
  expect(rows).toMatchObject([{ exact: false }, { exact: true, tokens: 9 }]);
});

test('a redirect is not followed', async ({ scratch, api }) => {
  const url = await serverThat((response) =>
    response.writeHead(307, { location: `${api.url}/v1/messages/count_tokens` }).end(),
  );
  expect(await exactly(scratch, url)).toMatchObject({
    rows: [{ exact: false }],
    stderr: expect.stringContaining('redirects'),
  });
  expect(api.received).toEqual([]);
});

test.for([
  ['https://gateway.example/anthropic', true],
  ['http://127.0.0.1:4000', true],
  ['http://[::1]:4000', true],
  ['http://gateway.example', false],
  ['http://127.0.0.1.example', false],
  ['https://name:word@gateway.example', false],
  ['gateway', false],
])('%s may take the key: %s', ([address, expected]) => expect(isSafeAddress(address)).toBe(expected));

test.for([
  ['claude-haiku-4-5-20251001', 'claude-haiku-4-5-20251001'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5'],
  ['opus-5-6', 'claude-opus-5-6'],
  ['house-model', 'house-model'],
])('%s is sent as %s', ([id, expected]) => expect(apiModelOf(id, new ModelTable())).toBe(expected));

test('only its own bundle holds the SDK', () => {
  const holdsSdk = (name) =>
    name.endsWith('.js') && readFileSync(join(dirname(CLI), name), 'utf8').includes('X-Stainless');
  expect(readdirSync(dirname(CLI)).filter(holdsSdk)).toEqual(['anthropic-sdk.js']);
});
