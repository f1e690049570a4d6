import { join } from 'node:path';
import { expect } from 'vitest';
import { conversationFile } from '../../../src/core/guard/files';
import { currentLimits, describeLimit, describeLimitsBriefly, recordReadings } from '../../../src/core/guard/plan';
import { ModelTable } from '../../../src/core/pricing/models';
import { statusOf } from '../../../src/core/status';
import { translator } from '../../../src/core/text';
import { currentConversation } from '../../../src/sessions/current';
import { guardFolder } from '../../../src/sessions/guard/folder';
import { readConversation } from '../../../src/sessions/reader';
import { test } from '../../support/client-fixtures';
import { writeWithFolders } from '../../support/scratch';
import { START, Transcript } from '../../support/transcript';

const HOUR = 3_600_000;
const t = translator();
const pricing = { now: START + 60_000, models: new ModelTable() };
const FACTS = { format: 1, writtenAt: pricing.now, ended: false, asks: true, categories: [] };
const WINDOWS = { ...FACTS, window: 1_000_000, compactWindow: 600_000, compactAt: 480_000 };
const fiveHour = (at, percentUsed, resetsAt = START + HOUR) => ({ at, kind: 'five_hour', percentUsed, resetsAt });

function statusWith(scratch, facts, settings = {}) {
  const lines = new Transcript().prompt('Hello').reply('Hi', { write: 300_000 }).drain();
  const snapshot = readConversation(scratch.write('s.jsonl', lines), pricing).snapshot();
  const folder = guardFolder(scratch.config);
  writeWithFolders(
    join(folder, conversationFile('s', 'facts')),
    typeof facts === 'string' ? facts : JSON.stringify(facts),
  );
  writeWithFolders(join(folder, 'data/plan.json'), JSON.stringify({ format: 1, readings: [fiveHour(START, 23)] }));
  writeWithFolders(join(scratch.config, 'settings.json'), JSON.stringify(settings));
  const corrected = currentConversation(scratch.config, { path: 's.jsonl', snapshot }, pricing);
  return { ...statusOf(corrected.snapshot, corrected.client, pricing), guard: corrected.guard };
}

test("the client's report outranks its settings files", ({ scratch }) => {
  const settings = { autoCompactWindow: 350_000, autoCompactEnabled: false };

  expect(statusWith(scratch, WINDOWS, settings).context).toMatchObject({
    compactWindow: 600_000,
    compactAt: 480_000,
    source: 'live',
  });
  expect(statusWith(scratch, { ...WINDOWS, compactAt: null }).context).toMatchObject({
    compactAt: null,
    source: 'off',
  });
});

test.for([
  ['empty', ''],
  ['half written', JSON.stringify(WINDOWS).slice(0, -9)],
  ['of another format', { ...WINDOWS, format: 2 }],
  ['out of range', { ...WINDOWS, window: -1 }],
  ['from a client that has ended', { ...WINDOWS, ended: true }],
  ['from a client that has stopped writing', { ...WINDOWS, writtenAt: pricing.now - 91_000 }],
  ['from the future', { ...WINDOWS, writtenAt: pricing.now + HOUR }],
])('facts that are %s are passed over', ([, facts], { scratch }) => {
  const { context, guard } = statusWith(scratch, facts);

  expect([context.source, guard.facts]).toEqual(['modelWindow', undefined]);
});

test('the reported expiry is used, unless the transcript has a later request', ({ scratch }) => {
  const expiryWith = (expiresAt, ttlSeconds) =>
    statusWith(scratch, { ...FACTS, cache: { expiresAt, ttlSeconds } }).cache.expiresAt;

  expect(expiryWith(START + HOUR + 30_000, 3600)).toBe(START + HOUR + 30_000);
  expect(expiryWith(START + 300_000, 300)).toBe(START + 300_000);
  expect(expiryWith(START + HOUR - 30_000, 3600)).toBe(START + HOUR);
});

test('a switch in the panel shows before anything is sent', ({ scratch }) => {
  const { modelName, cache, context } = statusWith(scratch, { ...FACTS, switched: { model: 'claude-sonnet-4-6' } });

  expect([modelName, cache.cause, context.exact, context.estimated]).toEqual([
    'Sonnet 4.6',
    'model',
    0,
    context.tokens,
  ]);
});

test("a conversation on an API key does not show the account's plan", ({ scratch }) => {
  expect(statusWith(scratch, FACTS).guard.planLimits).toEqual([fiveHour(START, 23)]);
  expect(statusWith(scratch, { ...FACTS, onPlan: false }).guard.planLimits).toEqual([]);
});

test('only changes are recorded, and the record stays bounded', () => {
  const known = [fiveHour(START, 23)];
  const many = Array.from({ length: 3000 }, (_, index) => fiveHour(START + index, index % 100));

  expect(recordReadings(known, [fiveHour(START + 1, 23)], START + 1)).toBe(known);
  expect(recordReadings(many, [fiveHour(START + HOUR, 7)], START + HOUR)).toEqual([
    ...many.slice(1),
    fiveHour(START + HOUR, 7),
  ]);
  expect(recordReadings(known, [fiveHour(START + 900 * HOUR, 1)], START + 900 * HOUR).length).toBe(1);
});

test('a limit shows its last reading until it is reset', () => {
  const week = { at: START, kind: 'seven_day', percentUsed: 99.6, resetsAt: START + 72 * HOUR };
  const readings = [week, fiveHour(START, 23), fiveHour(START + 1, 31)];

  expect(describeLimitsBriefly(currentLimits(readings, START + 2), t)).toBe('5h 31% · week 99%');
  expect(describeLimitsBriefly(currentLimits(readings, START + HOUR), t)).toBe('week 99%');
  expect(describeLimit(week, START, t)).toBe('Weekly limit: 99% used, resets in 3d.');
});
