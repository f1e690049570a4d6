import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callAt, idsOf } from '../../../src/core/history/call-table';
import { joinDigests } from '../../../src/core/history/digest';
import { Digester } from '../../../src/core/history/digester';
import { parseLine } from '../../../src/core/transcript/parse';
import { scan } from '../../../src/sessions/history/scan';
import { Random } from '../../../tools/demo/random';
import { Transcript } from '../../support/transcript';
import { damage, ODDITIES, respell } from './spelling';
import { HISTORY_MOVES, useScratch } from './support';

const scratch = useScratch();
const RUNS = { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const TEXTS = ['', 'plain', 'a "quoted"\n\\ line', '한글\u2028😀', '"usage":{"output_tokens":1}', '\u001b[1m'];

function transcriptFrom(random: Random) {
  const transcript = new Transcript().reply('First.', { input: 1 });
  for (let moves = 30; moves > 0; moves--) {
    random.pick(HISTORY_MOVES)(transcript, random.pick(TEXTS), random.between(0, 900));
  }
  return transcript;
}

const fileOf = (lines, ending = '\n') =>
  Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from(ending)]));
const readable = ({ calls, clientCost, ...rest }) => ({
  ...rest,
  calls: idsOf(calls).map((id, row) => callAt(calls, row, id)),
  clientCost: clientCost && [clientCost.usd, clientCost.offset],
});

/** Every line through the plain parser. */
function plainDigest(bytes: Buffer) {
  const digester = new Digester();
  let offset = 0;
  for (const line of bytes.toString('latin1').split('\n')) {
    const record = parseLine(new TextDecoder().decode(Buffer.from(line, 'latin1')).trim());
    if (record) digester.add(record, offset);
    offset += line.length + 1;
  }
  return readable(digester.finish());
}

function scanned(bytes: Buffer, cuts: number[] = []) {
  const [path, size] = [scratch.write('a.jsonl', bytes), bytes.length];
  const parts = [0, ...cuts].map((start, index) => scan({ path, role: 'main', start, end: cuts[index] ?? size, size }));
  return readable(joinDigests(parts));
}

test('the scan equals the plain parser on any valid spelling', () => {
  const rates = fc.constantFrom(0.01, 0.1, 0.6);
  const property = fc.property(fc.nat(), fc.subarray([...ODDITIES]), rates, (seed, oddities, rate) => {
    const random = new Random(seed);
    const lines = transcriptFrom(random).records.map((record) =>
      typeof record === 'string' ? record : respell(record, random, oddities, rate),
    );
    const bytes = fileOf(lines, random.pick(['\n', '\r\n'])).subarray(0, random.pick([undefined, -1]));
    expect(scanned(bytes)).toEqual(plainDigest(bytes));
  });
  fc.assert(property, RUNS);
});

test('the scan skips exactly the damaged lines that the plain parser skips', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const random = new Random(seed);
    const lines = transcriptFrom(random).lines();
    const bytes = fileOf(lines.map((line, index) => (index ? damage(line, random.pick(lines), random) : line)));
    expect(scanned(bytes)).toEqual(plainDigest(bytes));
  });
  fc.assert(property, RUNS);
});

test('a file cut into ranges anywhere has each line once, however long its lines', () => {
  const lengths = fc.array(fc.constantFrom(0, 50, 2 ** 17, 2 ** 18 - 600, 2 ** 20), { minLength: 1, maxLength: 8 });
  const property = fc.property(lengths, fc.nat(), (sizes, seed) => {
    const random = new Random(seed);
    const transcript = new Transcript();
    for (const size of sizes) transcript.reply('x'.repeat(size + random.between(0, 99)), { input: 1 });
    const bytes = Buffer.from(String(transcript));
    const near = () => bytes.indexOf('\n', random.between(0, bytes.length - 1)) + random.between(-1, 1);
    const cuts = [near(), near(), random.between(1, bytes.length)].sort((a, b) => a - b);
    expect(scanned(bytes, cuts)).toEqual(plainDigest(bytes));
  });
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 10 });
});

test('a line past the limit is skipped, and the lines around it count', () => {
  const [before, after] = new Transcript().reply('a', { input: 1 }).reply('b', { input: 2 }).lines();
  const bytes = fileOf([before, Buffer.alloc(129 * 2 ** 20, '"input_tokens":1,'), after]);
  expect(scanned(bytes).calls.map(({ input }) => input)).toEqual([1, 2]);
});
