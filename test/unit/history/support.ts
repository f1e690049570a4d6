import { join } from 'node:path';
import { afterEach, beforeEach } from 'vitest';
import { reportOf } from '../../../src/core/history/report';
import { loadHistory } from '../../../src/sessions/history/load';
import { MOVES } from '../../support/arbitrary-transcript';
import { models } from '../../support/gauge';
import { createScratch } from '../../support/scratch';
import { toolUse, usage } from '../../support/transcript';

/** A fresh scratch home for each test, with the folder that the command line keeps its index in. */
export function useScratch() {
  const home = {} as ReturnType<typeof createScratch> & { index: string };
  beforeEach(() => {
    const scratch = createScratch();
    const env = { ...scratch.env, XDG_CACHE_HOME: join(scratch.home, 'cache'), TZ: 'UTC' };
    Object.assign(home, scratch, { env, index: join(env.XDG_CACHE_HOME, 'context-gauge') });
  });
  afterEach(() => home.dispose());
  return home;
}

/** The report, and how many bytes of transcripts were scanned for it. */
export async function reportIn(config, indexFolder, by = 'session') {
  let scanned = 0;
  const onProgress = (done) => {
    scanned = done;
  };
  const report = reportOf(await loadHistory(config, { indexFolder, onProgress }), { by, models });
  return { report, scanned };
}

export const nestedReply = (id, counts, agentId = 'nested') => ({
  type: 'progress',
  data: { agentId, message: { type: 'assistant', message: { id, model: 'claude-haiku-4-5', usage: usage(counts) } } },
});

export const sideCall = (transcript, model, id, counts) =>
  transcript
    .attachment('model_call', undefined, { sent: { model } })
    .attachment('model_call', undefined, { came: { id, usage: usage(counts) } });

const iterations = (n) => [
  { type: 'advisor_message', model: 'claude-opus-4-8', ...usage({ input: n + 1, output: 3 }) },
  { type: 'message', ...usage({ read: 5000, output: n }) },
];

/** The shared moves, and more of what the index keeps or passes over. */
export const HISTORY_MOVES = [
  ...MOVES,
  (t, _, n) => t.add(nestedReply(`msg_nested_${n % 5}`, { input: 9, output: n })),
  (t, s, n) => t.reply(s, { write: n + 1, fields: { isSidechain: true, agentId: n % 2 ? 'a1' : undefined } }),
  (t, s, n) => t.reply(s, { read: 5000, output: n + 3, iterations: iterations(n) }),
  (t, s, n) => t.reply(s, { write: 30_000 + n, speed: 'fast', inference_geo: 'us', ttl: '5m' }),
  (t, s, n) => t.reply(s, { input: n + 1, model: 'modèle', server_tool_use: { web_search_requests: 2 } }),
  (t, s, n) => t.reply(s, { input: 3, output: n, message: { id: undefined }, fields: { requestId: undefined } }),
  (t, s) => t.reply(s, { model: t.model }),
  (t, s, n) =>
    t
      .reply([toolUse(`task${t.count}`, 'Task', { usage: usage({ output: n }), prompt: s })], { input: 1 })
      .result(`task${t.count - 1}`, s, { toolUseResult: { usage: usage({ output: n }) } }),
  (t, _, n) => t.raw({ type: 'cost-state', totalCostUSD: n }),
  (t, s) => t.raw({ aiTitle: s, type: 'ai-title' }),
  (t, _, n) => t.raw({ type: 'api-request-route', provider: n % 2 ? 'bedrock' : 'firstParty' }),
  (t, s, n) => t.raw({ type: 'api-request-shape', shapeHash: `h${n % 3}`, shape: { system: [{ text: s + n }] } }),
  (t, _, n) => t.raw({ type: 'api-request', id: `r${t.count}`, shapeHash: `h${n % 3}`, params: { model: t.model } }),
  (t, _, n) => t.add({ type: 'system', subtype: 'local_command', contextUsage: { raw_max_tokens: 4e5 + n } }),
  (t, _, n) => t.command('effort', `Set effort level to ${n % 2 ? 'low' : 'high'}`),
];
