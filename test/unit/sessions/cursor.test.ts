import { appendFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Cursor } from '../../../src/core/transcript/cursor';
import { MAX_LINE_BYTES } from '../../../src/core/transcript/lines';
import { readWanted } from '../../../src/sessions/disk';
import { readChunk, readerOf } from '../../../src/sessions/reader';
import { test } from '../../support/client-fixtures';
import { conversationOf, models } from '../../support/gauge';
import { image, Transcript } from '../../support/transcript';

const titled = (title) => `${JSON.stringify({ type: 'custom-title', customTitle: title })}\n`;

function follow(path) {
  const [seen, cursor] = [[], new Cursor(path)];
  const onRecord = (record) => seen.push(record ? record.event.title : 'bad');
  function readToEnd() {
    const progress = cursor.take(readWanted(cursor.wanted(2 ** 20)), onRecord);
    return progress === 'more' ? readToEnd() : progress;
  }
  return { seen, readToEnd };
}

test('a character split between appends is whole, and a half-written line is not a bad one', ({ scratch }) => {
  const path = scratch.write('t.jsonl', '');
  const { seen, readToEnd } = follow(path);
  for (const byte of Buffer.from(titled('한😀}') + titled('next'))) {
    appendFileSync(path, Buffer.of(byte));
    expect(readToEnd()).toBe('done');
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
  const { readToEnd } = follow(path);
  readToEnd();
  change(path);
  expect(readToEnd()).toBe('replaced');
});

test('lines past the limits are counted as bad, and the rest is read', ({ scratch }) => {
  const path = scratch.write('t.jsonl', titled('first'));
  truncateSync(path, MAX_LINE_BYTES + 1000);
  const deep = `{"a":${'['.repeat(2 ** 20)}${']'.repeat(2 ** 20)}}`;
  const wide = `{"a":[${'{},'.repeat(2 ** 21)}0]}`;
  const long = '[{"\\'.repeat(2 ** 20);
  appendFileSync(path, `\n${deep}\n${wide}\n${titled(long)}`);
  const { seen, readToEnd } = follow(path);
  readToEnd();
  expect(seen.map((title) => title.slice(0, 5))).toEqual(['first', 'bad', 'bad', 'bad', long.slice(0, 5)]);
});

test("the first figure reaches back past a large image to the last response's counts", ({ scratch }) => {
  const transcript = new Transcript();
  for (let turn = 1; turn <= 50; turn++)
    transcript.prompt('word '.repeat(9000)).reply('Hi', { write: turn * 9000, output: 5 });
  transcript.prompt([image(1000, 1000, 400_000)]);
  const reader = readerOf(scratch.write('t.jsonl', String(transcript)), { models, previews: true });
  while (!reader.preview && readChunk(reader));
  const { main } = reader.preview.snapshot();
  expect(main.requests).toBeLessThan(50);
  expect(main.context.exact).toBe(450_005);
  expect(main.context.tokens / conversationOf(transcript).snapshot().main.context.tokens).toBeCloseTo(1, 2);
});
