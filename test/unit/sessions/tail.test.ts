import { appendFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { MAX_LINE_BYTES } from '../../../src/sessions/lines';
import { peek } from '../../../src/sessions/peek';
import { ConversationReader, readConversation } from '../../../src/sessions/reader';
import { Tail } from '../../../src/sessions/tail';
import { arbitraryTranscript } from '../../support/arbitrary-transcript';
import { test } from '../../support/client-fixtures';
import { conversationOf, models } from '../../support/gauge';
import { image, Transcript } from '../../support/transcript';

const titled = (title) => `${JSON.stringify({ type: 'custom-title', customTitle: title })}\n`;

function tailOf(path) {
  const seen = [];
  return { seen, tail: new Tail(path, (record) => seen.push(record ? record.event.title : 'bad')) };
}

test('any way of cutting a transcript into appends gives the same state as one read', ({ scratch }) => {
  const property = fc.property(
    arbitraryTranscript,
    fc.array(fc.nat()),
    fc.boolean(),
    (transcript, positions, atBraces) => {
      const bytes = Buffer.from(String(transcript));
      const cutAt = (position) => (atBraces ? bytes.indexOf('}', position) + 1 : position);
      const cuts = [0, ...positions.map((position) => cutAt(position % (bytes.length + 1))), bytes.length].sort(
        (a, b) => a - b,
      );
      const path = scratch.write('t.jsonl', '');
      let reader = new ConversationReader(path, { models });
      for (const [index, end] of cuts.slice(1).entries()) {
        appendFileSync(path, bytes.subarray(cuts[index], end));
        reader.notice({ path, source: { role: 'main' } });
        for (let progress = 'more'; progress !== 'done'; ) {
          progress = reader.read();
          if (progress === 'replaced') reader = new ConversationReader(path, { models });
        }
        reader.conversation.snapshot();
      }
      expect(reader.conversation.snapshot()).toEqual(readConversation(path, { models }).snapshot());
    },
  );
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('a character split between appends is whole, and a half-written line is not a bad one', ({ scratch }) => {
  const path = scratch.write('t.jsonl', '');
  const { seen, tail } = tailOf(path);
  for (const byte of Buffer.from(titled('한😀}') + titled('next'))) {
    appendFileSync(path, Buffer.of(byte));
    expect(tail.readToEnd()).toBe('done');
  }
  expect(seen).toEqual(['한😀}', 'next']);
});

test.for([
  ['truncated', (path) => truncateSync(path, 10)],
  ['rewritten longer', (path) => writeFileSync(path, titled('two') + titled('three'))],
  ['rewritten at the same length', (path) => writeFileSync(path, titled('two'))],
  [
    'swapped for another',
    (path) => {
      writeFileSync(`${path}.new`, titled('one'));
      renameSync(`${path}.new`, path);
    },
  ],
])('a file that was %s must be read again', ([, change], { scratch }) => {
  const path = scratch.write('t.jsonl', titled('one'));
  const { tail } = tailOf(path);
  tail.readToEnd();
  change(path);
  expect(tail.readToEnd()).toBe('replaced');
});

test('lines past the limits are counted as bad, and the rest is read', ({ scratch }) => {
  const path = scratch.write('t.jsonl', titled('first'));
  truncateSync(path, MAX_LINE_BYTES + 1000);
  const deep = `{"a":${'['.repeat(2 ** 20)}${']'.repeat(2 ** 20)}}`;
  const wide = `{"a":[${'{},'.repeat(2 ** 21)}0]}`;
  const long = '[{"\\'.repeat(2 ** 20);
  appendFileSync(path, `\n${deep}\n${wide}\n${titled(long)}`);
  const { seen, tail } = tailOf(path);
  tail.readToEnd();
  expect(seen.map((title) => title.slice(0, 5))).toEqual(['first', 'bad', 'bad', 'bad', long.slice(0, 5)]);
});

test("a peek reaches back past a large image to the last response's counts", ({ scratch }) => {
  const transcript = new Transcript();
  for (let turn = 1; turn <= 50; turn++)
    transcript.prompt('word '.repeat(9000)).reply('Hi', { write: turn * 9000, output: 5 });
  transcript.prompt([image(1000, 1000, 400_000)]);
  const { main } = peek(scratch.write('t.jsonl', String(transcript)), { models }).snapshot();
  expect(main.requests).toBeLessThan(50);
  expect(main.context.exact).toBe(450_005);
  expect(main.context.tokens / conversationOf(transcript).snapshot().main.context.tokens).toBeCloseTo(1, 2);
});
