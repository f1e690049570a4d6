import { expect, test } from 'vitest';
import { statusFor } from '../../support/gauge';
import { Transcript, text, toolUse, usage } from '../../support/transcript';

const M = 1_000_000;
const asked = (options?) => new Transcript(options).prompt('Hello');

test.each([
  ['input', { input: M }, 4],
  ['output', { output: M }, 20],
  ['a read', { read: M }, 0.2],
  ['a 5-minute write', { write: M, ttl: '5m' }, 5],
  ['a 1-hour write', { write: M, ttl: '1h' }, 8],
  ['a write with no tier', { write: M, cache_creation: undefined }, 5],
  ['both tiers', { write: 2 * M, cache_creation: { ephemeral_5m_input_tokens: M, ephemeral_1h_input_tokens: M } }, 13],
  ['fast mode', { input: M, speed: 'fast' }, 8],
  ['US inference', { input: M, inference_geo: 'us' }, 4.4],
  ['web searches', { input: M, server_tool_use: { web_search_requests: 3 } }, 4.03],
  ['Haiku at its tier', { model: 'claude-haiku-5-5', read: 100_000, output: M }, 0.501],
  ['Haiku over its tier', { model: 'claude-haiku-5-5', read: 100_000, input: 100_000, output: M }, 2.555],
])('prices %s', (_, counts, usd) => {
  expect(statusFor(asked().reply('Hi', counts)).cost.usd).toBeCloseTo(usd, 9);
});

test('a response counts once, at its largest output, in whatever order its records come', () => {
  const transcript = asked();
  for (const output of [1, 500, 20]) transcript.reply([text('part')], { id: 'one', input: 1000, output });
  expect(statusFor(transcript).cost).toMatchObject({ requests: 1, inputTokens: 1000, outputTokens: 500, usd: 0.014 });
});

test('error rows and copies of messages are no requests', () => {
  const transcript = asked().reply('Hi', { input: 1000 }).reply('API Error', { model: '<synthetic>' });
  transcript.raw({ type: 'api-request-blob', message: { id: 'copy', role: 'assistant', usage: usage({ input: M }) } });
  expect(statusFor(transcript)).toMatchObject({ model: 'claude-opus-5-6', cost: { requests: 1, usd: 0.004 } });
});

test('each iteration is billed at its own model, and the last message is the context', () => {
  const iterations = [
    { type: 'message', ...usage({ input: 100_000, output: 100 }) },
    { type: 'advisor_message', model: 'claude-fable-5-2', ...usage({ input: 50_000, output: 1000 }) },
    { type: 'message', ...usage({ input: 102_000, output: 200 }) },
  ];
  const { context, cost } = statusFor(asked().reply('Hi', { input: 252_000, output: 1300, iterations }));
  expect(context.tokens).toBe(102_200);
  expect(cost.usd).toBeCloseTo(0.808 + 0.006 + 0.4 + 0.04, 9);
});

test('a subagent counts once though its usage stands inline, in progress and in the result', () => {
  const agent = new Transcript({ name: 'a', agentId: 'a1' }).prompt('Look').reply('Seen', { input: M });
  const transcript = asked().reply([toolUse('t', 'Agent')], { input: 1000, output: 50 });
  for (const record of agent.records)
    transcript.raw(record).add({ type: 'progress', data: { agentId: 'a1', message: record } });
  transcript.result('t', 'Seen', { toolUseResult: { usage: usage({ input: M }) } });
  const { cost, context } = statusFor(transcript);
  expect(cost).toMatchObject({ requests: 2, usd: 4.005 });
  expect(context.exact).toBe(1050);
});

test('an unknown price is never zero', () => {
  const transcript = asked({ model: 'claude-new-9' }).reply('Hi', { input: 1000 });
  expect(statusFor(transcript)).toMatchObject({ cost: { usd: null, unpricedRequests: 1 }, next: { usd: null } });
  transcript.prompt('More').reply('Hi', { model: 'claude-opus-5-6', input: M });
  expect(statusFor(transcript).cost).toMatchObject({ usd: 4, unpricedRequests: 1 });
});

test("the client's higher total shows as not itemised, and later requests do not hide it", () => {
  const transcript = asked().reply('Hi', { input: M }).raw({ type: 'cost-state', totalCostUSD: 4.25 });
  transcript.wait(60).prompt('More').reply('Hi', { input: M });
  expect(statusFor(transcript).cost).toMatchObject({ usd: 8, notItemisedUsd: 0.25 });
});
