import { expect, test } from 'vitest';
import { Transcript, toolUse } from '../../support/transcript';
import { framed, prose, sizeOf, stateFor, tokensIn } from './support';

/** Opens at 30,000 tokens and grows to 300,000. */
function long(options = {}) {
  return new Transcript(options)
    .prompt('Hi')
    .reply('Hi.', { write: 30_000, output: 5 })
    .prompt('Go')
    .reply('Done.', { write: 300_000, output: 5 });
}
const overBase = (transcript) => sizeOf(transcript).tokens - 30_000;
const SUMMARY = tokensIn(prose(200));

const shape = (shapeHash, system, tools = []) => ({
  type: 'api-request-shape',
  shapeHash,
  shape: { system: [{ type: 'text', text: system }], tools },
});
const request = (shapeHash) => ({
  type: 'api-request',
  id: shapeHash,
  shapeHash,
  params: { model: 'claude-opus-5-6' },
});

test('after a compaction the context is the base, the summary and the attachments, and none of it is exact', () => {
  const transcript = long().compact(prose(200));
  expect(overBase(transcript)).toSatisfy(framed(SUMMARY));
  expect(sizeOf(transcript).exact).toBe(0);
  expect(overBase(transcript.attachment('file', prose(100)))).toSatisfy(framed(tokensIn(prose(300))));
  expect(sizeOf(transcript.reply('Ready.', { write: 36_000, output: 7 }))).toMatchObject({
    tokens: 36_007,
    estimated: 0,
  });
});

test("the client's own count leaves out the base, and a later prompt comes on top of it", () => {
  const transcript = long().compact('Short.', { trigger: 'auto', postTokens: 9000 });
  expect(overBase(transcript)).toBeCloseTo(9000, -2);
  expect(overBase(transcript.prompt(prose(200))) - 9000).toSatisfy(framed(SUMMARY));
});

test('preserved messages survive, and a prompt that hangs from one is no rewind', () => {
  const transcript = long().prompt(prose(900));
  const uuids = [
    transcript.prompt(prose(100)).leaf,
    transcript.reply(prose(100), { write: 330_000, output: 1800 }).leaf,
  ];
  transcript.compact(prose(200), { trigger: 'auto', preservedMessages: { uuids: [...uuids, 'gone'] } });
  expect(overBase(transcript)).toSatisfy(framed(2 * SUMMARY));
  expect(overBase(transcript.rewindTo(uuids[1]).prompt('Go on'))).toSatisfy(framed(2 * SUMMARY));
});

test('before the summary is written, a usual one stands in for it', () => {
  const transcript = long().compact('');
  transcript.records.pop();
  expect(overBase(transcript)).toBeCloseTo(5300, -3);
});

test('files that an older client restores without a record are allowed for, as they were foreseen', () => {
  const reads = ['a', 'b', 'c'].map((name) => toolUse(name, 'Read', { file_path: `${name}.ts` }));
  const transcript = long().prompt('Read').reply(reads, { write: 300_100, output: 200 });
  const foreseen = stateFor(transcript).compaction;
  expect(foreseen.tokensAfter - foreseen.summaryTokens - 30_000).toBeCloseTo(6800, -2);
  expect(overBase(transcript.compact(prose(200))) - SUMMARY).toBeCloseTo(6800, -3);
});

test('compacting a short conversation is foreseen to write little and never to grow it', () => {
  const { compaction, context } = stateFor(new Transcript().prompt('Hi').reply('Hi.', { write: 30_000, output: 5 }));
  expect(compaction.summaryTokens).toBeLessThan(500);
  expect(compaction.tokensAfter).toBe(context.tokens);
});

test('the base holds the opening attachments and not the first prompt, and a compaction does not count them twice', () => {
  const write = 30_000 + SUMMARY;
  const transcript = new Transcript()
    .prompt(prose(200))
    .attachment('skill_listing', prose(100))
    .reply('Hi.', { write, output: 5 });
  expect(stateFor(transcript).baseTokens).toBeCloseTo(30_000, -2);
  expect(overBase(transcript.compact(prose(200)).attachment('skill_listing', prose(100)))).toBeCloseTo(SUMMARY, -2);
});

test('a smaller request shows that the opening held history which the file lacks', () => {
  const transcript = new Transcript().prompt('Go on').reply('Yes.', { write: 90_000, output: 5 });
  expect(stateFor(transcript.compact('Short.').reply('Yes.', { write: 31_000, output: 5 })).baseTokens).toBe(31_000);
});

test('before the first response the recorded system prompt takes the place of a guess', () => {
  const guess = sizeOf(new Transcript().prompt('Hi'));
  expect(guess.upper).toBeGreaterThan(2 * guess.tokens);
  expect(sizeOf(new Transcript().prompt('Hi').raw(shape('a', prose(200)))).tokens).toSatisfy(framed(SUMMARY));
});

test('a request with other tools grows by their definitions, counted once', () => {
  const tool = { name: 'Query', description: prose(200), defer_loading: true };
  const first = { name: 'Bash', description: 'Runs a command.' };
  const transcript = new Transcript()
    .prompt('Hi')
    .raw(shape('a', prose(900), [first]))
    .raw(request('a'))
    .reply([toolUse('t1', 'ToolSearch')], { write: 29_950, output: 50 })
    .result('t1', [{ type: 'tool_reference', tool_name: 'Query' }])
    .raw(shape('b', prose(900), [first, tool]))
    .raw(request('b'));
  expect(overBase(transcript)).toSatisfy(framed(SUMMARY));
});

test("a request's record means the same before and after its response", () => {
  const stateWith = (isLate) => {
    const transcript = new Transcript().prompt('Hi');
    const record = () => transcript.raw(shape('a', prose(500))).raw(request('a'));
    if (!isLate) record();
    transcript.reply('Hi.', { write: 100_000, output: 5, fields: { requestRef: 'a' } });
    if (isLate) record();
    return stateFor(transcript);
  };
  expect(stateWith(true)).toEqual(stateWith(false));
  expect(stateWith(true).activity).toBe('idle');
  expect(stateWith(true).baseTokens).toBeLessThan(30_000);
});
