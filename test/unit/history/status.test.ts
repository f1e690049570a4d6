import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statusOf } from '../../../src/core/status';
import { loadConversation } from '../../../src/sessions/history/conversation';
import { readConversation } from '../../../src/sessions/reader';
import { GeneratedConversation } from '../../../tools/bench/conversation';
import { writeConversation } from '../../../tools/bench/inputs';
import { Random } from '../../../tools/demo/random';
import { models, runCli } from '../../support/gauge';
import { image, Transcript, toolUse } from '../../support/transcript';
import { HISTORY_MOVES, sideCall, useScratch } from './support';

const scratch = useScratch();

const shown = (snapshot, now) => ({ ...statusOf(snapshot, {}, { now, models }), title: snapshot.title });

async function expectSameStatus(path, now) {
  const expected = shown(readConversation(path, { models }).snapshot(), now);
  // No index, a new one, and that one again.
  for (const indexFolder of [false, scratch.index, scratch.index]) {
    expect(shown(await loadConversation(path, { models, now, indexFolder, plainBelow: 0 }), now)).toEqual(expected);
  }
}

/** One tool step, after which the cache holds what it held, unless it was `lost`. */
function step(t, random: Random, lost = false) {
  const [cached = 20_000, write] = [t.cached, random.between(100, 3000)];
  const read = lost ? random.pick([0, 9000, 14_000]) : cached;
  t.cached = cached + write;
  const id = `tool${t.count}`;
  t.wait(5).reply([toolUse(id, 'Bash')], { read, write: Math.max(0, t.cached - read), output: 40 });
  return t.result(id, 'some output '.repeat(write / 10));
}

const EVENTS = [
  ...HISTORY_MOVES,
  (t, _, n) => step(t.wait(n % 2 ? 400 : 4000).prompt('Back again'), new Random(n), true),
  (t, _, n) =>
    step(
      t
        .wait(4000)
        .rewindTo(`s-${n % t.count}`)
        .prompt('Back there'),
      new Random(n),
      true,
    ),
  (t, _, n) => {
    t.model = ['claude-opus-5-6', 'claude-sonnet-4-6', 'claude-haiku-5-5'][n % 3];
    t.command('model', `Set model to ${t.model}${n % 2 ? '[1m]' : ''}`);
  },
  (t, s, n) => t.compact(s, { trigger: 'manual', preservedMessages: { uuids: [`s-${n % t.count}`, t.leaf] } }),
  (t) => t.prompt(Array.from({ length: 60 }, () => image(20, 20))),
  (t, _, n) => t.raw(t.records.filter(({ type }) => type === 'assistant').at(-n % 50) ?? ''),
];

test('the status of a conversation read sparsely is that of the plain read', async () => {
  const property = fc.asyncProperty(fc.nat(), fc.constantFrom(10, 1000, 20_000), async (seed, idle) => {
    const random = new Random(seed);
    const t = new Transcript({ ttl: random.pick(['5m', '1h']) }).prompt('Start');
    const happen = () => random.pick(EVENTS)(t, 'Some words', random.between(0, 900));
    for (let steps = random.between(60, 160); steps > 0; steps--) {
      step(t, random);
      if (random.chance(0.1)) happen();
    }
    for (let more = random.between(0, 2); more > 0; more--) happen();
    await expectSameStatus(scratch.write(`${seed}.jsonl`, String(t)), t.now + idle * 1000);
  });
  await fc.assert(property, { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});

test('the cost includes subagents and compaction calls', async () => {
  const path = scratch.write('s.jsonl', String(step(new Transcript().prompt('Go'), new Random(1))));
  scratch.write('s/subagents/agent-a.jsonl', String(new Transcript({ name: 'a' }).reply('Hi', { input: 900 })));
  const compaction = sideCall(new Transcript({ name: 'c' }), 'claude-opus-5-6', 'msg_side', { input: 70 });
  scratch.write('s/subagents/model-calls/calls.jsonl.record', String(compaction));
  const { cost } = await loadConversation(path, { models, now: 0, indexFolder: false, plainBelow: 0 });
  expect(cost).toMatchObject({ requests: 3, inputTokens: 970 });
  await expectSameStatus(path, 0);
});

test('the command gives the plain figures of a large transcript, without and with its index', () => {
  const conversation = new GeneratedConversation(1, 'text');
  const path = join(scratch.workspace, 'large.jsonl');
  writeConversation(path, conversation, { bytes: 9e6 });
  const { now } = conversation.transcript;
  const { context, cost, next, priceList } = shown(readConversation(path, { models }).snapshot(), now);
  const run = () => runCli(scratch, ['status', path, '--json', '--now', new Date(now).toISOString()]).json();
  const first = run();
  expect(first).toMatchObject(JSON.parse(JSON.stringify({ context, cost, next, priceList })));
  expect(first.badLines).toBeUndefined();
  expect(run()).toEqual(first);
});
