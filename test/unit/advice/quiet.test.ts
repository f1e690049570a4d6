import { expect, test } from 'vitest';
import { warmTurn } from '../../support/large-conversation';
import { START, Transcript } from '../../support/transcript';
import { listener, MINUTE, sized } from './situations';

const switchTo = (transcript, name) => transcript.wait(1).command('model', `Set model to ${name}`);
const grownTo = (transcript, from, to) =>
  warmTurn(transcript.prompt('More').reply('Done.', { read: from, write: to - from }), to + 1000);
const missed = (transcript) => transcript.wait(7200).prompt('Back').reply('Hello.', { write: 190_100 });

test('advice is repeated only when its facts change', () => {
  const hear = listener();
  const transcript = switchTo(sized(190_000), 'Sonnet 5.6');
  expect([hear(transcript), hear(transcript, { minutes: 5 })]).toEqual(['switch', undefined]);
  expect(hear(switchTo(transcript, 'Fable 5.2'))).toBe('switch');
});

test('a switch that is undone and made again is told again', () => {
  const hear = listener();
  const transcript = sized(190_000);
  const heard = ['Sonnet 5.6', 'Opus 5.6', 'Sonnet 5.6'].map((name) => hear(switchTo(transcript, name)));
  expect(heard).toEqual(['switch', undefined, 'switch']);
  expect(hear(transcript.wait(5).command('effort', 'Set effort level to low'))).toBeUndefined();
});

test('advice to compact returns after growth by half, or after a compaction', () => {
  const hear = listener();
  const transcript = sized(420_000);
  expect(hear(transcript)).toBe('payback');
  expect(hear(grownTo(transcript, 420_000, 600_000))).toBeUndefined();
  expect(hear(grownTo(transcript, 601_000, 650_000))).toBe('payback');
  expect(hear(transcript.compact('Summary').prompt('On').reply('Yes.', { read: 20_000, write: 9000 }))).toBeUndefined();
  expect(hear(grownTo(transcript, 29_000, 420_000))).toBe('payback');
});

test('what is due together makes one notification', () => {
  const hear = listener();
  const transcript = switchTo(sized(960_000), 'Sonnet 5.6');
  expect([hear(transcript), hear(transcript)]).toEqual(['switch', undefined]);
});

test('a miss is not lost behind advice to compact', () => {
  const hear = listener();
  const transcript = sized(570_000).wait(7200).prompt('Back').reply('Hello.', { write: 570_100 });
  expect([hear(transcript), hear(transcript), hear(transcript)]).toEqual(['payback', 'miss', undefined]);
});

test('nothing is said at start-up about an earlier switch, paste, miss or expiry', () => {
  const atStartUp = (transcript, minutes, more = {}) =>
    listener({ watchingSince: transcript.now + minutes * MINUTE })(transcript, { minutes, ...more });
  expect(atStartUp(switchTo(sized(190_000), 'Sonnet 5.6'), 1)).toBeUndefined();
  expect(atStartUp(sized(190_000), 70, { pasted: [{ bytes: 9, at: START + 1 }] })).toBeUndefined();
  expect(atStartUp(missed(sized(190_000)), 1)).toBeUndefined();
  expect(atStartUp(sized(570_000), 3000)).toBeUndefined();
  expect(atStartUp(new Transcript().prompt('Hi').reply('Uncached.', { input: 570_000 }), 3000)).toBeUndefined();
});

test('an expiry that is still to come is told at start-up', () => {
  expect(listener({ watchingSince: START + 55 * MINUTE })(sized(190_000), { minutes: 55 })).toBe('expiring');
});

test('a miss is reported unless the user was warned of it', () => {
  expect(listener()(missed(sized(190_000)))).toBe('miss');
  const hear = listener();
  expect(hear(sized(190_000), { minutes: 119, presentAt: START + 119 * MINUTE })).toBe('cold');
  expect(hear(missed(sized(190_000)))).toBeUndefined();
});

test('under the guard, a miss is reported unless the guard asked about it', () => {
  const transcript = missed(sized(190_000));
  expect(listener({ guardHolds: true })(transcript)).toBe('miss');
  expect(listener({ guardAskedAt: transcript.now - MINUTE })(transcript)).toBeUndefined();
});

test('a muted kind, a higher threshold and the guard each keep the editor silent', () => {
  const transcript = switchTo(sized(190_000), 'Sonnet 5.6');
  expect(listener({ muted: ['switch'] })(transcript)).toBeUndefined();
  expect(listener()(transcript, { thresholdUsd: 5 })).toBeUndefined();
  expect(listener({ guardHolds: true })(transcript)).toBeUndefined();
  expect(listener({ guardHolds: true })(sized(570_000))).toBe('payback');
});

test('a context about to run out is told at any threshold', () => {
  expect(listener()(sized(960_000), { thresholdUsd: 1000 })).toBe('nearLimit');
});
