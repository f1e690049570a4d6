import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECENT_REQUESTS } from '../../../src/core/context/types';
import { arbitraryTranscript } from '../../support/arbitrary-transcript';
import { conversationOf } from '../../support/gauge';
import { Transcript, thinking, toolUse } from '../../support/transcript';
import { korean, prose, stateFor } from './support';

test('any transcript has whole, ordered, finite figures, with or without its history kept', () => {
  const property = fc.property(arbitraryTranscript, (transcript) => {
    const state = stateFor(transcript);
    const { tokens, exact, estimated, upper } = state.context;
    const counts = [tokens, exact, estimated, upper - tokens, state.baseTokens, ...Object.values(state.compaction)];
    expect(counts.every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
    expect(exact + estimated).toBe(tokens);
    expect(Object.values(state.calibration.corrections).every(Number.isFinite)).toBe(true);
    expect(conversationOf(transcript, { keepHistory: true }).snapshot().main).toEqual(state);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

/** Adds requests whose counts are near enough to their content to be learnt from. */
function work(transcript, sizes) {
  for (const size of sizes) {
    const id = `t${transcript.count}`;
    const blocks = [thinking(prose(size % 7)), toolUse(id, 'Read', { file_path: `${size}.md` })];
    transcript.reply(blocks, {
      write: 20_000 + 300 * transcript.count,
      output: 150,
      stop: size % 3 ? undefined : null,
    });
    transcript.result(id, size % 2 ? prose(size) : korean(size));
    if (size % 11 === 0) transcript.prompt('And?');
  }
  return transcript;
}

test('without history, only recent requests are held or can be reached', () => {
  const { main } = conversationOf(work(new Transcript().prompt('Go'), Array(300).fill(1)));
  let reached = 0;
  for (let step = main.step; step?.from; step = step.from.step) reached++;
  expect([main.requestCount, main.requests.length, reached]).toEqual([300, RECENT_REQUESTS, RECENT_REQUESTS + 1]);
});
