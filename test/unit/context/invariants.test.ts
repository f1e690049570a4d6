import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needsWholeFile } from '../../../src/core/conversation/reach';
import { RECENT_REQUESTS } from '../../../src/core/conversation/thread';
import { arbitraryTranscript, MOVES } from '../../support/arbitrary-transcript';
import { conversationOf } from '../../support/gauge';
import { Transcript, thinking, toolUse } from '../../support/transcript';
import { answered, korean, prose, stateFor } from './support';

test('any transcript has whole, ordered, finite figures, with or without its history kept', () => {
  const property = fc.property(arbitraryTranscript, (transcript) => {
    const state = stateFor(transcript);
    const { tokens, exact, estimated, upper } = state.context;
    const counts = [tokens, exact, estimated, upper - tokens, state.baseTokens, ...Object.values(state.compaction)];
    expect(counts.every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
    expect(exact + estimated).toBe(tokens);
    expect(Object.values(state.learnt.corrections).every(Number.isFinite)).toBe(true);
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

const isResponse = ({ message }) => message?.usage && message.model !== '<synthetic>';

/** The opening, older responses without their content, and all from the last `RECENT_REQUESTS` responses on. */
function tailOf({ records }) {
  const firstOf = new Map(
    records.map((record, index) => [isResponse(record) ? record.message.id : undefined, index]).reverse(),
  );
  firstOf.delete(undefined);
  const starts = [...firstOf.values()].sort((a: number, b: number) => a - b) as number[];
  const tail = new Transcript();
  tail.records = records.flatMap((record, index) => {
    if (index < starts[0] || index >= (starts.at(-RECENT_REQUESTS) ?? 0)) return [record];
    return isResponse(record) ? [{ ...record, message: { ...record.message, content: [] } }] : [];
  });
  return tail;
}

const figuresOf = ({ context, baseTokens, compaction, tokenizerRatio, learnt, typical }) => ({
  context,
  baseTokens,
  compaction,
  tokenizerRatio,
  learnt,
  typical,
});

test('no figure depends on the content of older steps, unless the thread says so', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 30, maxLength: 40 });
  const moves = fc.array(fc.tuple(fc.nat(MOVES.length - 1), fc.nat(900)), { maxLength: 4 });
  const clients = fc.constantFrom({}, { version: '2.1.30', model: 'claude-sonnet-4-5' });
  let compared = 0;
  const property = fc.property(
    clients,
    fc.array(fc.tuple(sizes, moves), { minLength: 2, maxLength: 3 }),
    (client, parts) => {
      const transcript = new Transcript(client).prompt('Go');
      for (const [part, between] of parts) {
        work(transcript, part);
        for (const [move, n] of between) MOVES[move](transcript, 'Some text', n);
      }
      const tail = conversationOf(tailOf(transcript));
      if (needsWholeFile(tail.main)) return;
      compared++;
      expect(figuresOf(tail.snapshot().main)).toEqual(figuresOf(stateFor(transcript)));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 60 });
  expect(compared).toBeGreaterThan(30);
});

test('a compaction, a rewind and a change of tools need the whole file', () => {
  const needs = (transcript) => needsWholeFile(conversationOf(transcript).main);
  expect(needs(answered().prompt('Go'))).toBe(false);
  expect(needs(answered().compact('Summary'))).toBe(true);
  expect(needs(answered().rewindTo('skipped').add({ type: 'progress' }).prompt('Go'))).toBe(true);
  expect(needs(answered().raw({ type: 'api-request', id: 'r', shapeHash: 'other' }))).toBe(true);
});

test('without history, only recent requests are held or can be reached', () => {
  const { main } = conversationOf(work(new Transcript().prompt('Go'), Array(300).fill(1)));
  let reached = 0;
  for (let step = main.step; step?.from; step = step.from.step) reached++;
  expect([main.requestCount, main.requests.length, reached]).toEqual([300, RECENT_REQUESTS, RECENT_REQUESTS + 1]);
});
