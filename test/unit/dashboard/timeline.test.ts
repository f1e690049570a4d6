import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../../src/core/analysis/analyse';
import {
  diffTimeline,
  NO_TIMELINE,
  packTimeline,
  patchTimeline,
  requestAt,
  requestCountOf,
} from '../../../src/core/dashboard/timeline-patch';
import { binsOf, fitRange, revealIn, zoomRange } from '../../../src/core/dashboard/timeline-range';
import { conversationOf } from '../../support/gauge';
import { Transcript } from '../../support/transcript';

const packed = (transcript) => packTimeline(analyse(conversationOf(transcript, { keepHistory: true })).timeline);

function played(outputs: number[]) {
  const transcript = new Transcript();
  for (const [index, output] of outputs.entries()) {
    if (output % 7 === 0) transcript.compact('Summary');
    transcript.prompt(`Prompt ${output}`).reply('Done.', { read: index && 20_000, write: 1000, output });
  }
  return packed(transcript);
}

test('a patch turns any timeline into any other', () => {
  const outputs = fc.array(fc.integer({ min: 1, max: 20 }), { maxLength: 8 });
  const property = fc.property(outputs, outputs, outputs, (shared, a, b) => {
    const [before, after] = [played([...shared, ...a]), played([...shared, ...b])];
    expect(patchTimeline(before, structuredClone(diffTimeline(before, after)))).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('one more request sends one row, however long the conversation is', () => {
  const outputs = Array(500).fill(5);
  const { rows, labels } = diffTimeline(played(outputs), played([...outputs, 6]));
  expect(rows.added.length).toBe(played([5]).rows.length);
  expect(labels.added).toEqual(['Prompt 6']);
  expect(requestCountOf(patchTimeline(NO_TIMELINE, diffTimeline(NO_TIMELINE, played(outputs))))).toBe(500);
});

test('a request has its price, or none when the model has none', () => {
  const transcript = new Transcript()
    .prompt(
      '<command-message>review</command-message>\n<command-name>/review</command-name><command-args>12</command-args>',
    )
    .reply('Done.', { write: 100_000, output: 1000 })
    .prompt('Again')
    .reply('Done.', { model: 'claude-unheard-9', write: 101_000 });
  const timeline = packed(transcript);
  expect(requestAt(timeline, 0)).toMatchObject({ line: 2, tokens: 100_000, prompt: '/review 12', model: 'Opus 5.6' });
  expect(requestAt(timeline, 0).usd).toBeCloseTo(0.8 + 0.02);
  expect(requestAt(timeline, 1).usd).toBeNull();
});

test('bins cover the range, and keep a spike', () => {
  const timeline = played(Array.from({ length: 100 }, (_, index) => (index === 41 ? 9000 : 5)));
  const bins = binsOf(timeline, 'usd', { start: 10, end: 95 }, 9);
  expect(bins.map(({ start }) => start)).toEqual([10, 20, 30, 40, 50, 60, 70, 80, 90]);
  expect(bins[3].largest).toBe(41);
  expect(bins.at(-1).end).toBe(95);
});

test('zooming stays within the conversation', () => {
  expect(zoomRange({ start: 0, end: 100 }, 0.5, 99, 100)).toEqual({ start: 50, end: 100 });
  expect(zoomRange({ start: 60, end: 100 }, 2, 61, 100)).toEqual({ start: 20, end: 100 });
  expect(fitRange({ start: 40, end: 41 }, 100)).toEqual({ start: 40, end: 45 });
  expect(fitRange({ start: 40, end: 90 }, 3)).toEqual({ start: 0, end: 3 });
  expect(revealIn({ start: 10, end: 20 }, 25)).toEqual({ start: 16, end: 26 });
  expect(revealIn({ start: 10, end: 20 }, 9)).toEqual({ start: 9, end: 19 });
});
