import { describe, expect, test } from 'vitest';
import { describeMiss } from '../../../src/core/cost/miss-words';
import { priceCall } from '../../../src/core/pricing/price';
import { translator } from '../../../src/core/text';
import { image, text, thinking } from '../../support/transcript';
import { models, OPUS, Talk } from './talk';

const LOST = { read: 15_000 };
const lastMissOf = (talk) => talk.analysis().misses.at(-1);
const diagnosed = (type) => ({ ...LOST, message: { diagnostics: { cache_miss_reason: { type } } } });
const older = (options) => Talk.from(100_000, options);
const current = (options, sent) => new Talk(options).say('Start.', 100_000).sending(sent).answer().say();

test.for([
  ['5m', 737, OPUS.write5m],
  ['1h', 1178, OPUS.write1h],
])('with 618k cached, reading 29,940 and writing 589,235 on the %s tier is a miss', ([ttl, thousands, rate]) => {
  const talk = Talk.from(618_000, { ttl }).say().reply('Done.', { read: 29_940, write: 589_235 });
  const [miss] = talk.analysis().misses;
  expect(miss).toMatchObject({ tokens: 588_060, extraUsd: expect.closeTo(588_060 * (rate - OPUS.read), 6) });
  const write = { ...talk.conversation().main.requests[1].call, cacheRead: 0 };
  expect(Math.round(priceCall(write, models).inputEquivalents / 1000)).toBe(thousands);
});

test.for([
  [100_000, 95_000, false],
  [100_000, 94_999, true],
  [20_000, 18_001, false],
  [20_000, 18_000, true],
])('of %d cached, reading %d is a miss: %s', ([cached, read, isMiss]) => {
  expect(Talk.from(cached).say().answer({ read }).analysis().misses.length).toBe(Number(isMiss));
});

describe('causes', () => {
  const cases = {
    'a long pause': [() => older().wait(4000).say().answer(LOST), 'expiry', 'certain'],
    'a pause just over': [() => older().wait(3610).say().answer(LOST), 'expiry', 'likely'],
    'a retry that ran over': [() => older().wait(3500).say().wait(200).answer(LOST), 'expiry', 'likely'],
    'a switch after expiry': [
      () => older().wait(4000).say().answer({ read: 0, model: 'claude-sonnet-5-6' }),
      'expiry',
      'certain',
    ],
    'a switch': [
      () => older().say().answer({ read: 0, model: 'claude-sonnet-5-6' }),
      'model',
      'certain',
      'Opus 5.6 → Sonnet 5.6',
    ],
    'a recorded effort': [
      () => current({ model: 'claude-opus-4-8' }, { effort: 'high' }).sending({ effort: 'low' }).answer(LOST),
      'effort',
      'certain',
      'high → low',
    ],
    'an effort that keeps the cache': [
      () => current({}, { effort: 'high' }).sending({ effort: 'low' }).answer(LOST),
      'unknown',
      'unknown',
    ],
    'a typed effort': [
      () => older({ model: 'claude-opus-4-8' }).command('effort', 'Set effort level to low').say().answer(LOST),
      'effort',
      'likely',
      'low',
    ],
    'fast mode': [
      () =>
        older()
          .say()
          .answer({ ...LOST, speed: 'fast' }),
      'fast',
      'certain',
    ],
    'an upgrade': [
      () => Object.assign(older(), { version: '2.1.201' }).say().answer(LOST),
      'upgrade',
      'likely',
      '2.1.200 → 2.1.201',
    ],
    'recorded tools': [
      () =>
        current({}, { tools: { Read: 'a', Edit: 'b', Grep: 'c' } })
          .sending({ tools: { Read: 'z', Grep: 'c', mcp__db: 'd' } })
          .answer(LOST),
      'tools',
      'certain',
      'Read, -Edit, +mcp__db',
    ],
    'a recorded system prompt': [() => current().sending({ system: 'Other.' }).answer(LOST), 'system', 'certain'],
    'a loaded tool': [
      () =>
        older()
          .say()
          .call(['ToolSearch', [{ type: 'tool_reference', tool_name: 'WebFetch' }]])
          .answer(LOST),
      'tools',
      'likely',
      '+WebFetch',
    ],
    'a resume': [
      () => older().reply('No response requested.', { model: '<synthetic>' }).say().answer(LOST),
      'system',
      'likely',
    ],
    tools_changed: [() => older().say().answer(diagnosed('tools_changed')), 'tools', 'certain'],
    system_changed: [() => older().say().answer(diagnosed('system_changed')), 'system', 'certain'],
    model_changed: [() => older().say().answer(diagnosed('model_changed')), 'model', 'certain'],
    messages_changed: [() => older().say().answer(diagnosed('messages_changed')), 'history', 'certain'],
    'a diagnosis that names nothing': [() => older().say().answer(diagnosed('unavailable')), 'unknown', 'unknown'],
    'a pasted image': [
      () =>
        older()
          .say([image(99, 99)])
          .answer(LOST),
      'image',
      'likely',
    ],
    'an image in a result': [
      () =>
        older()
          .say()
          .call(['Read', [image(99, 99)]])
          .answer(LOST),
      'unknown',
      'unknown',
    ],
    'dropped images': [
      () =>
        older()
          .say(Array(601).fill(image(9, 9)))
          .answer(LOST),
      'image',
      'certain',
    ],
    'a compaction': [() => older().compactTo(30_000).answer(LOST), 'compaction', 'certain'],
    'messages not kept': [() => current().sending({ keep: 1 }).answer(LOST), 'history', 'certain'],
    'cleared results': [() => older().say().clear(['toolu_1'], 9000).answer(LOST), 'history', 'certain'],
    'thinking that is dropped': [
      () =>
        older({ model: 'claude-sonnet-4-5' })
          .say()
          .answer({ blocks: [thinking(), text('So.')] })
          .say()
          .answer(LOST),
      'history',
      'likely',
    ],
    'a subagent that is woken': [
      () => older({ agentId: 'a1', ttl: '5m' }).wait(600).say().answer(LOST),
      'subagent wake-up',
      'certain',
    ],
    "a subagent's slow tool": [
      () => older({ agentId: 'a1', ttl: '5m' }).say().call(['Bash', 50]).wait(600).answer(LOST),
      'expiry',
      'likely',
    ],
  };
  test.for(Object.entries(cases))('%s', ([, [make, cause, certainty, detail]]) => {
    const miss = lastMissOf(make());
    expect([miss.cause, miss.certainty, miss.detail]).toEqual([cause, certainty, detail]);
  });
});

test('what a rewind left behind is no miss', () => {
  const talk = older();
  const { leaf } = talk;
  talk.turns(2, 50_000).rewindTo(leaf).prompt('Again.').reply('Done.', { read: 100_000, write: 30_000 });
  expect(talk.analysis().misses).toEqual([]);
});

test("a subagent's miss names the subagent", () => {
  expect(lastMissOf(older({ agentId: 'a1' }).say().answer(LOST)).agentId).toBe('a1');
});

test('the state keeps the last miss while it is recent', () => {
  const talk = older().wait(4320).say().answer(LOST).turns(3);
  expect(describeMiss(talk.state().lastMiss, translator())).toBe(
    'A cache miss rewrote 85k tokens and cost $0.66 extra. Cause: expiry (idle 72m).',
  );
  expect(talk.turns(30).state().lastMiss).toBeUndefined();
});

test('an unknown price is not $0', () => {
  const miss = lastMissOf(
    older({ model: 'claude-next-9' })
      .say([image(9, 9)])
      .answer(LOST),
  );
  expect(miss.extraUsd).toBeNull();
  expect(describeMiss(miss, translator())).toBe('A cache miss rewrote 85k tokens. Cause: likely image.');
});
