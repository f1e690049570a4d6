import { expect, test } from 'vitest';
import { conversationOf } from '../../support/gauge';
import { Transcript, text, thinking, toolUse, usage } from '../../support/transcript';
import { addedTo, answered, calling, EXACT, framed, OLD_MODEL, prose, sizeOf, stateFor, tokensIn } from './support';

const signed = (length) => ({ ...thinking(), signature: 'A'.repeat(length) });

test("with nothing added, the size is exactly the last response's input and output", () => {
  const counts = { input: 3, read: 40_000, write: 9_000, output: 997 };
  expect(sizeOf(new Transcript().prompt(prose(9)).reply([thinking(), text('Hi.')], counts))).toEqual(EXACT);
});

test('what follows is estimated on top of it', () => {
  const size = sizeOf(answered().prompt(prose(100)));
  expect(size.exact).toBe(50_000);
  expect(size.estimated).toSatisfy(framed(tokensIn(prose(100))));
  expect(size.upper).toBeGreaterThan(size.tokens);
});

test('results written between the records of one response are counted once, with its largest output', () => {
  const counts = { id: 'm', write: 49_900 };
  const transcript = new Transcript()
    .prompt('Go')
    .reply([toolUse('a', 'Bash')], { ...counts, output: 4, stop: null })
    .result('a', prose(100))
    .reply([toolUse('b', 'Bash')], { ...counts, output: 100 })
    .result('b', [text(prose(200))]);
  expect(sizeOf(transcript).exact).toBe(50_000);
  expect(addedTo(transcript)).toSatisfy(framed(tokensIn(prose(300))));
});

test('error rows, sidechains, copies of messages and bad lines move nothing', () => {
  const transcript = answered()
    .reply('API Error: 529', { model: '<synthetic>' })
    .prompt(prose(50), { isSidechain: true })
    .reply('Seen', { input: 900, output: 5, fields: { isSidechain: true } })
    .raw({ type: 'api-request-blob', message: { role: 'user', content: prose(50) } })
    .attachment('prompt_snapshot', undefined, { systemPrompt: [prose(50)] })
    .raw('{"type":"user","message":');
  expect(sizeOf(transcript)).toEqual(EXACT);
});

test('of several iterations, the last message is the context', () => {
  const iterations = [
    { type: 'message', ...usage({ read: 48_000, output: 300 }) },
    { type: 'advisor_message', ...usage({ input: 48_300, output: 700 }) },
    { type: 'message', ...usage({ read: 49_900, output: 100 }) },
  ];
  expect(sizeOf(new Transcript().prompt('Go').reply('Done', { read: 97_900, output: 400, iterations }))).toEqual(EXACT);
});

test('history that a resume writes again is not added again', () => {
  const transcript = calling().result('t1', prose(50)).reply('Done.', { write: 49_990, output: 10 });
  transcript.records.push(...transcript.records);
  expect(sizeOf(transcript)).toEqual(EXACT);
});

test('a placeholder output count gives way to an estimate of the reply', () => {
  const transcript = new Transcript().prompt('Go').reply(prose(100), { write: 50_000, output: 2, stop: null });
  const { main } = conversationOf(transcript);
  expect(sizeOf(transcript).exact).toBe(50_002);
  expect(addedTo(transcript)).toSatisfy(framed(tokensIn(prose(100))));
  expect(main.estimator.outputOf(main.requests[0])).toBe(addedTo(transcript));
});

test('thinking without text is sized by its signature', () => {
  const transcript = new Transcript().prompt('Go').reply([signed(10_200)], { write: 50_000, output: 2, stop: null });
  expect(addedTo(transcript)).toSatisfy((tokens: number) => tokens > 2600 && tokens < 3000);
});

test.each([
  ['has a stop reason', { write: 49_998, output: 2 }],
  ['fits the reply', { write: 48_200, output: 1800, stop: null }],
])('an output count that %s is believed', (_, counts) => {
  expect(sizeOf(new Transcript().prompt('Go').reply(prose(100), counts))).toEqual(EXACT);
});

const thought = (model) =>
  new Transcript({ model })
    .prompt('Go')
    .reply([signed(5200), toolUse('t1', 'Bash')], { write: 47_000, output: 1100 })
    .result('t1', 'ok')
    .reply([signed(5200), toolUse('t2', 'Bash')], { write: 48_900, output: 1100 });

test("an older model loses the turn's thinking at the next prompt, and not before", () => {
  expect(addedTo(thought('claude-sonnet-4-5').result('t2', 'ok'))).toBeGreaterThan(0);
  const { tokens, upper, estimated } = sizeOf(thought('claude-sonnet-4-5').prompt('Next'));
  expect(50_000 - tokens).toSatisfy((lost: number) => lost > 1800 && lost < 2200);
  expect(estimated).toBeGreaterThan(0);
  expect(upper).toBeGreaterThan(50_000);
});

test('thinking stays on a newer model, and when the client asks for that', () => {
  const params = { context_management: { edits: [{ type: 'clear_thinking_20251015', keep: 'all' }] } };
  const asked = thought('claude-sonnet-4-5').prompt('Next').raw({ type: 'api-request', id: 'r', params });
  expect(addedTo(asked)).toBeGreaterThan(0);
  expect(addedTo(thought(OLD_MODEL).prompt('Next'))).toBeGreaterThan(0);
});

test('a switch of tokenizer converts the count, and a switch within one keeps it exact', () => {
  const switched = (model, to) => sizeOf(answered({ model }).command('model', `Set model to \`${to}\``));
  expect(switched(OLD_MODEL, 'Opus 5.6')).toMatchObject({ exact: 0, tokens: expect.closeTo(66_500, -3) });
  expect(switched('claude-opus-5-6', 'Opus 4.6')).toMatchObject({ exact: 0, tokens: expect.closeTo(37_600, -3) });
  expect(switched('claude-opus-5-6', 'Sonnet 5.6').exact).toBe(50_000);
});

test("the conversion follows the conversation's own text", () => {
  const ratioWith = (content) =>
    stateFor(calling().result('t1', content).reply('Done.', { write: 300_000, output: 5 })).tokenizerRatio;
  expect(ratioWith('漢'.repeat(30_000))).toBeGreaterThan(1.45);
  expect(ratioWith('1234,5678\n'.repeat(5000))).toBeLessThan(1.2);
});
