import { expect, test } from 'vitest';
import { Transcript, toolUse } from '../../support/transcript';
import { addedTo, answered, calling, framed, prose, sizeOf, stateFor, tokensIn } from './support';

const PROMPT = framed(tokensIn(prose(20)));
const progress = { type: 'progress', data: { type: 'hook_progress' } };

/** 50,000 tokens at `fork`, and 90,000 at the end. */
function grown(between = (transcript) => transcript) {
  const transcript = between(answered());
  const fork = transcript.leaf;
  return { fork, transcript: transcript.prompt(prose(500)).reply('Done.', { write: 89_990, output: 10 }) };
}

test('a rewind leaves the abandoned branch out of the context', () => {
  const { transcript, fork } = grown();
  expect(addedTo(transcript.rewindTo(fork).prompt(prose(20)))).toSatisfy(PROMPT);
  expect(sizeOf(transcript).exact).toBe(50_000);
  expect(stateFor(transcript).requests).toBe(2);
});

test.each([
  ['a progress record', progress],
  ['a system record', { type: 'system', subtype: 'turn_duration' }],
  ["a subagent's progress", { type: 'progress', data: { agentId: 'a', message: { type: 'user', message: {} } } }],
  ['an error row', { type: 'assistant', message: { model: '<synthetic>', usage: {} } }],
])('a rewind runs through %s, written before it or after', (_, record) => {
  const before = grown((transcript) => transcript.add(record));
  expect(addedTo(before.transcript.rewindTo(before.fork).prompt(prose(20)))).toSatisfy(PROMPT);
  const after = grown();
  expect(addedTo(after.transcript.rewindTo(after.fork).add(record).prompt(prose(20)))).toSatisfy(PROMPT);
});

test('a rewind runs through an attachment that comes before its prompt', () => {
  const { transcript, fork } = grown();
  transcript.rewindTo(fork).attachment('note', prose(10)).prompt(prose(10));
  expect(addedTo(transcript)).toSatisfy(PROMPT);
});

test('a late record that hangs from an old one is no rewind unless a prompt follows it', () => {
  const { transcript, fork } = grown();
  const tip = transcript.leaf;
  transcript.rewindTo(fork).add(progress).attachment('note', 'Late').rewindTo(tip).prompt(prose(20));
  expect(sizeOf(transcript).exact).toBe(90_000);
});

test('a prompt that is edited before any answer is counted once', () => {
  const transcript = answered();
  const fork = transcript.leaf;
  expect(addedTo(transcript.prompt(prose(900)).rewindTo(fork).prompt(prose(20)))).toSatisfy(PROMPT);
});

test('a rewind to the first prompt, or a null parent, starts again from the base', () => {
  const { transcript } = grown();
  const { tokens, exact } = sizeOf(transcript.rewindTo(null).prompt('Hello'));
  expect([tokens, exact]).toEqual([49_990, 0]);
  expect(sizeOf(grown().transcript.rewindTo(null).add(progress).prompt('Hello')).tokens).toBe(49_990);
});

test('a missing parent, and a file with no chain at all, keep the context', () => {
  expect(addedTo(answered().rewindTo('gone').prompt(prose(20)))).toSatisfy(PROMPT);
  const unchained = answered().prompt(prose(20));
  for (const record of unchained.records) record.parentUuid = null;
  expect(addedTo(unchained)).toSatisfy(PROMPT);
});

test('parallel results stay when the next prompt hangs from one of them', () => {
  const transcript = new Transcript()
    .prompt('Go')
    .reply([toolUse('a', 'Bash')], { id: 'm', write: 49_900, output: 100 });
  const first = transcript.leaf;
  const second = transcript.reply([toolUse('b', 'Bash')], { id: 'm', write: 49_900, output: 100 }).leaf;
  const kept = transcript.rewindTo(first).result('a', prose(200)).leaf;
  transcript.rewindTo(second).result('b', prose(200)).rewindTo(kept).prompt('Stop');
  expect(addedTo(transcript)).toSatisfy(framed(tokensIn(prose(400))));
});

test('a tool call without a result adds nothing', () => {
  expect(addedTo(calling().prompt(prose(20)))).toSatisfy(PROMPT);
});
