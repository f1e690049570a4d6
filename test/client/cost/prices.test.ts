import { expect } from 'vitest';
import { ModelTable } from '../../../src/core/pricing/models';
import rows from '../../../src/core/pricing/models.json';
import { priceCall } from '../../../src/core/pricing/price';
import { readConversation } from '../../../src/sessions/reader';
import { readRecords } from '../../support/client';
import { test } from '../../support/client-fixtures';
import { toolUse } from '../../support/stand-in';

const models = new ModelTable();
const costOf = (transcript) => readConversation(transcript, { models }).snapshot().cost;
const near = (usd, expected) => expect(Math.abs(usd / expected - 1), `${usd} against ${expected}`).toBeLessThan(0.001);

test('our cost equals the client’s through a model switch, a subagent and a compaction', async ({ api, claude }) => {
  const agent = toolUse('Agent', { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose' });
  api.script(
    { usage: { input: 9, write1h: 61_000, output: 700 } },
    { blocks: ['Asking.', agent], usage: { write1h: 62_000, output: 300 } },
  );
  api.defaults.turn = { usage: { read: 30_000, write1h: 900, output: 120 } };
  api.defaults.subagent = { usage: { write5m: 23_000, output: 2100 } };
  api.defaults.compaction = {
    blocks: ['<summary>So far.</summary>'],
    usage: { input: 1200, read: 63_000, output: 4000 },
  };
  const panel = claude.panel({ args: ['--model', 'claude-opus-5-6', '--allowedTools', 'Agent'] });
  await panel.prompt('Start.');
  await panel.control({ subtype: 'set_model', model: 'claude-sonnet-5-6' });
  await panel.prompt('Delegate.');
  // The subagent runs in the background, and its report starts a turn of its own.
  await panel.result();
  await panel.prompt('/compact');
  const { total_cost_usd } = await panel.prompt('Go on.');
  const transcript = await panel.transcript();
  await panel.close();

  const { entries } = readConversation(transcript, { models }).ledger;
  expect(new Set([...entries.values()].map((entry) => entry.source))).toEqual(
    new Set(['main', 'subagent', 'compaction']),
  );
  near(costOf(transcript).usd, total_cost_usd);
});

/** Each weighs on one rate, so that no other can hide a wrong one. */
const USAGES = {
  input: { input: 50_000, output: 0 },
  output: { input: 1, output: 30_000 },
  'cache read': { input: 0, read: 90_000, output: 0 },
  '5-minute write': { input: 0, write5m: 50_000, output: 0 },
  '1-hour write': { input: 0, write1h: 50_000, output: 0 },
  'fast mode': { read: 50_000, write1h: 2000, output: 500, extra: { speed: 'fast' } },
  'US only': { read: 50_000, write5m: 2000, output: 500, extra: { inference_geo: 'us' } },
  'web search': { extra: { server_tool_use: { web_search_requests: 3 }, inference_geo: 'us' } },
  'at 100k': { input: 0, read: 99_000, write5m: 1000, output: 500 },
  'over 100k': { input: 1, read: 99_000, write5m: 1000, output: 500 },
  'over 200k': { read: 250_000, write1h: 2000, output: 500 },
};
const SPELLINGS = [
  'claude-opus-4-6[1m]',
  'claude-sonnet-4-6[1m]',
  'claude-haiku-4-5-20251001',
  'claude-haiku-4-5@20251001',
  'global.anthropic.claude-haiku-4-5-20251001-v1:0',
];

test.for([...rows.flatMap(({ ids }) => ids.map((id) => `claude-${id}`)), ...SPELLINGS])(
  'the price and window of %s are the client’s',
  async (model, { api, claude, skip }) => {
    const panel = claude.panel({
      args: ['--model', model],
      env: { DISABLE_AUTO_COMPACT: '1', CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1' },
    });
    const theirs = {};
    let result = { total_cost_usd: 0, modelUsage: {} };
    for (const [name, usage] of Object.entries(USAGES)) {
      api.script({ usage });
      const before = result.total_cost_usd;
      result = await panel.prompt(name);
      theirs[name] = expect.closeTo(result.total_cost_usd - before, 8);
    }
    const transcript = await panel.transcript();
    await panel.close();
    skip(readRecords(transcript).at(-1).hasUnknownModelCost, 'the client has no price for it');

    const { requests } = readConversation(transcript, { models }).main;
    const names = Object.keys(USAGES);
    const ours = Object.fromEntries(requests.map(({ call }, index) => [names[index], priceCall(call, models).usd]));
    expect(ours).toEqual(theirs);
    expect(Object.values(result.modelUsage)).toMatchObject([{ contextWindow: models.get(model).window }]);
  },
);

test.for(['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'eu.anthropic.claude-opus-4-6-v1'])(
  '%s costs the regional tenth more than the client says, which leaves it out',
  async (model, { claude }) => {
    const { result, transcript } = await claude.oneShot('Hello.', { args: ['--model', model] });
    near(costOf(transcript).usd, result.total_cost_usd * 1.1);
  },
);
