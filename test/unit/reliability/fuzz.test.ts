import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../../src/core/analysis/analyse';
import { statusOf } from '../../../src/core/status';
import { pdfPageCount } from '../../../src/core/tokens/pdf';
import { readCommandOutcome } from '../../../src/core/transcript/commands';
import { arbitraryTranscript } from '../../support/arbitrary-transcript';
import { conversationOf, models } from '../../support/gauge';
import { START, Transcript, usage } from '../../support/transcript';

/** `FUZZ_RUNS=50000 FUZZ_SEED=2` makes a long run. */
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const timeout = 60_000 + settings.numRuns * 100;

/** Figures that are differences, and so can be below zero. */
const SIGNED = /extraUsd|perRequestUsd|[gG]rowth|calibration|[sS]av(ed|ing)/;

const oddValue = fc.oneof(
  fc.constantFrom(
    null,
    true,
    -1,
    0,
    0.5,
    1e12,
    1e308,
    '',
    'constructor',
    '__proto__',
    [],
    {},
    [[]],
    [null],
    '9999-12-31T00:00:00Z',
  ),
  fc.constantFrom(
    '0001-01-01T00:00:00Z',
    '+275760-09-13T00:00:00Z',
    'user',
    'assistant',
    'image',
    'document',
    'tool_result',
    's-1',
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Records of the kinds that `arbitraryTranscript` leaves out. */
const rareRecords = new Transcript({ name: 'rare' })
  .raw({
    type: 'api-request-shape',
    shapeHash: 'h',
    shape: { system: [{ text: 'Be brief' }], tools: [{ name: 'Read' }] },
  })
  .add({ type: 'api-request', id: 'r', shapeHash: 'h', params: { model: 'claude-opus-4-6' }, keep: 1, tail: ['x'] })
  .reply('Hi', { input: 9, iterations: [usage({ input: 5 }), { type: 'message', ...usage({ read: 7 }) }] })
  .add({
    type: 'progress',
    data: { agentId: 'a', message: new Transcript().reply('Seen', { write: 5000 }).records[0] },
  })
  .add({
    type: 'system',
    subtype: 'microcompact_boundary',
    microcompactMetadata: { tokensSaved: 9e5, compactedToolIds: ['t'] },
  })
  .raw({ type: 'content-replacement', replacements: [{ toolUseId: 't', replacement: 'Preview' }] })
  .result('t', [
    { type: 'tool_reference', tool_name: 'Web' },
    { type: 'document', source: { data: 'JVBERi0=' } },
  ])
  .attachment('task_reminder', undefined, { content: [] })
  .raw({ type: 'cost-state', totalCostUSD: 1 }).records;

function* slotsOf(value) {
  for (const key of value && typeof value === 'object' ? Object.keys(value) : []) {
    yield [value, key];
    yield* slotsOf(value[key]);
  }
}

const damagedTranscript = fc
  .tuple(
    arbitraryTranscript,
    fc.subarray(rareRecords),
    fc.array(fc.tuple(fc.nat(), oddValue), { maxLength: 25, size: 'max' }),
  )
  .map(([transcript, rare, changes]) => {
    const records = structuredClone(transcript.records);
    records.splice(records.length >> 1, 0, ...structuredClone(rare));
    const slots = [...slotsOf(records)];
    for (const [position, value] of slots.length ? changes : []) {
      const [owner, key] = slots[position % slots.length];
      owner[key] = structuredClone(value);
    }
    return Object.assign(new Transcript(), { records });
  });

function wrongNumbers(value, path = '') {
  if (typeof value === 'number')
    return Number.isFinite(value) && (value >= 0 || SIGNED.test(path)) ? [] : [`${path}: ${value}`];
  return Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, child]) =>
    wrongNumbers(child, `${path}.${key}`),
  );
}

test('no damaged transcript gives a crash, a NaN or a negative figure', { timeout }, () => {
  const property = fc.property(damagedTranscript, (transcript) => {
    const conversation = conversationOf(transcript, { keepHistory: true });
    const snapshot = conversation.snapshot();
    const status = statusOf(snapshot, {}, { now: START, models });
    const { tokens, exact, estimated, upper } = status.context;
    expect(wrongNumbers({ snapshot, status, analysis: analyse(conversation) })).toEqual([]);
    expect([exact + estimated, upper >= tokens]).toEqual([tokens, true]);
    expect(() => new Date(status.cache.expiresAt ?? 0).toISOString()).not.toThrow();
  });
  fc.assert(property, settings);
});

const soupOf = (...pieces) =>
  fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 })), { maxLength: 60, size: 'max' });

test('any command output gives an outcome with sane values, or none', { timeout }, () => {
  const output = soupOf(
    'Set model to ',
    'claude-',
    '`',
    'Opus 4.',
    'Context Usage',
    '9k/',
    '0',
    '1m',
    ' (5%)',
    '\u001b[',
    ' ',
  );
  const property = fc.property(output, (pieces) => {
    expect(wrongNumbers(readCommandOutcome(`<local-command-stdout>${pieces.join('')}`))).toEqual([]);
  });
  fc.assert(property, settings);
});

test('any bytes give a whole number of PDF pages, or none', { timeout }, () => {
  const body = soupOf(
    '1 0 obj',
    '<<',
    '>>',
    '/Type/Pages',
    '/Type/Page',
    '/Type/ObjStm',
    '/Count ',
    '-3',
    '7',
    '/Root 1 0 R',
    'stream\n',
    'endstream',
    'endobj',
  );
  const property = fc.property(body, (pieces) => {
    expect(String(pdfPageCount(Buffer.from(`%PDF-1.7\n${pieces.join(' ')}`)))).toMatch(/^(undefined|\d+)$/);
  });
  fc.assert(property, settings);
});
