import { expect, test } from 'vitest';
import { Conversation } from '../../../src/core/conversation/conversation';
import { ModelTable } from '../../../src/core/cost/models';
import { quote } from '../../../src/core/cost/quote';
import { describeHold } from '../../../src/core/guard/describe';
import { holdPrompt, holdSwitch } from '../../../src/core/guard/hold';
import { translator } from '../../../src/core/text';
import { parseLine } from '../../../src/core/transcript/parse';
import { Transcript } from '../../support/transcript';

const models = new ModelTable();
const t = translator();

function grown(tokens, model = 'claude-opus-5-6') {
  const transcript = new Transcript({ model }).prompt('Hello').reply('Hi', { write: 20_000 });
  return transcript.prompt('More').reply('Done', { read: 20_000, write: tokens - 20_000 });
}

function situationOf(transcript, minutesLater = 1) {
  const conversation = new Conversation({ models });
  for (const [index, line] of transcript.drain().trim().split('\n').entries())
    conversation.add(parseLine(line), index + 1);
  const pricing = { now: transcript.now + minutesLater * 60_000, models };
  return { snapshot: conversation.snapshot(), client: {}, pricing, thresholdUsd: 0.5 };
}

test('an ordinary prompt is not held, even where reading the cache passes the threshold', () => {
  const situation = situationOf(grown(900_000, 'claude-fable-5'));

  expect(quote(situation.snapshot.main, { kind: 'send' }, situation.pricing).usd).toBeGreaterThan(0.5);
  expect(holdPrompt(situation, 20, false)).toBeUndefined();
});

test('a paste is held from the threshold on', () => {
  const situation = situationOf(grown(100_000));

  expect(holdPrompt(situation, 62_000, false)).toBeUndefined();
  expect(holdPrompt(situation, 63_000, false).quote.extraUsd).toBeCloseTo(0.504);
});

test('a small cold conversation is not held, and a large one is, once', () => {
  const large = situationOf(grown(300_000), 61);

  expect(holdPrompt(situationOf(grown(40_000), 61), 20, false)).toBeUndefined();
  expect(holdPrompt(large, 20, false)).toMatchObject({ cause: 'expiry', quote: { usd: expect.closeTo(2.4) } });
  expect(holdPrompt(large, 20, true)).toBeUndefined();
  expect(holdPrompt(large, 100_000, true)).toMatchObject({ cause: undefined, pasted: { tokens: 100_000 } });
});

test('a paste and a rewrite that are each below the threshold add up', () => {
  expect(holdPrompt(situationOf(grown(40_000), 61), 40_000, false)).toBeDefined();
});

test('a price that is unknown holds nothing', () => {
  const situation = situationOf(grown(900_000, 'claude-new-9'), 61);

  expect(holdPrompt(situation, 500_000, false)).toBeUndefined();
  expect(holdSwitch(situationOf(grown(300_000)), { kind: 'switchModel', model: 'claude-new-9' })).toBeUndefined();
});

test('a switch is not held when it loses nothing', () => {
  const toSonnet = { kind: 'switchModel', model: 'claude-sonnet-5-6' };
  const switched = grown(300_000, 'claude-sonnet-5-6')
    .prompt('Try Opus')
    .reply('Done', { model: 'claude-opus-5-6', write: 300_100 });

  expect(holdSwitch(situationOf(grown(300_000)), toSonnet)).toBeDefined();
  expect(holdSwitch(situationOf(grown(300_000), 61), toSonnet)).toBeUndefined();
  expect(holdSwitch(situationOf(switched), toSonnet)).toBeUndefined();
});

test('compacting before a switch reads the cache that is still warm', () => {
  const hold = holdSwitch(situationOf(grown(300_000)), { kind: 'switchModel', model: 'claude-fable-5-2' });

  expect(hold.quote.usd).toBeCloseTo(4.8);
  expect(hold.compact.usd).toBeLessThan(1.2);
  expect(describeHold(hold, t)).toMatch(
    /^On Fable 5\.2, .* \$4\.80\. It never pays back\. Compacting first is cheaper/,
  );
});
