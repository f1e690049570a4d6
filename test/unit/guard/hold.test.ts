import stringWidth from 'fast-string-width';
import { describe, expect, test } from 'vitest';
import korean from '../../../media/l10n/bundle.l10n.ko.json';
import { Conversation } from '../../../src/core/conversation/conversation';
import { quote } from '../../../src/core/cost/quote';
import { questionOf } from '../../../src/core/guard/describe';
import { holdPrompt, holdSwitch, willHold } from '../../../src/core/guard/hold';
import { ModelTable } from '../../../src/core/pricing/models';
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
  expect(holdPrompt(large, 20, false)).toMatchObject({ reason: 'expiry', quote: { usd: expect.closeTo(2.4) } });
  expect(holdPrompt(large, 20, true)).toBeUndefined();
  expect(holdPrompt(large, 100_000, true)).toMatchObject({ reason: 'size', action: { tokens: 100_000 } });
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
  expect(hold.alternative).toEqual({ kind: 'compact', usd: expect.closeTo(0.6, 0) });
});

test('after a switch, the alternative is to go back, never to compact on the cold model', () => {
  const switched = grown(300_000).command('model', 'Set model to Fable 5.2');

  expect(holdPrompt(situationOf(switched), 20, false).alternative).toMatchObject({
    kind: 'switchBack',
    model: 'claude-opus-5-6',
  });
});

test("the editor can tell what the guard will hold, by the guard's own threshold", () => {
  const cold = situationOf(grown(300_000), 61);

  expect([willHold(cold, 0.5), willHold(cold, 3)]).toEqual([true, false]);
  expect(willHold(situationOf(grown(300_000)), 0.5)).toBe(false);
});

describe.each([
  ['English', {}],
  ['Korean', korean],
])('in %s', (_, messages) => {
  const typed = (name, output) => situationOf(grown(950_000, 'claude-opus-4-1').command(name, output));
  const warm = () => situationOf(grown(950_000, 'claude-opus-4-1'));
  const image = { bytes: 9, at: Number.POSITIVE_INFINITY };

  test.each([
    ['a paste', /^This prompt adds up to 950k tokens/, () => holdPrompt(warm(), 950_000, false)],
    ['an image', /^About 3 in 25 images/, () => holdPrompt({ ...warm(), pasted: [image] }, 20, false)],
    ['an expiry', /^The cache has expired/, () => holdPrompt(situationOf(grown(950_000), 61), 20, false)],
    ['a new model', /^Sonnet 5.6 has no cache/, () => holdPrompt(typed('model', 'Set model to Sonnet 5.6'), 20, false)],
    ['a new effort', /^The effort has/, () => holdPrompt(typed('effort', 'Set effort level to max'), 20, false)],
    ['a switch', /^On Mythos 5.1, /, () => holdSwitch(warm(), { kind: 'switchModel', model: 'claude-mythos-5-1' })],
  ])('the question about %s has one price and one reason, and fits 80 columns', (_, reason, hold) => {
    const { text, options } = questionOf(hold(), translator(messages));

    expect(questionOf(hold(), t).text).toMatch(reason);
    expect(text.match(/\$/g)).toHaveLength(1);
    expect(options.length).toBeLessThanOrEqual(3);
    // The client's dialog has a margin of two columns on each side.
    expect(stringWidth(text)).toBeLessThanOrEqual(76);
  });
});
