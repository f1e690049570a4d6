import { expect, test } from 'vitest';
import { statusFor } from '../../support/gauge';
import { Transcript } from '../../support/transcript';

const at = (tokens, options?) => new Transcript(options).prompt('Hello').reply('Hi', { write: tokens });
const current = { version: '2.1.358' };
const reported = (window) => `## Context Usage\n\n**Tokens:** 23k / ${window} (6%)`;

test.each([
  ['a 200k model', at(1000, { model: 'claude-opus-4-6' }), {}, 200_000, 167_000, 'modelWindow'],
  ['a 200k model seen past 200k', at(250_000, { model: 'claude-opus-4-6' }), {}, 1e6, 967_000, 'modelWindow'],
  ['[1m] in the settings', at(1000, { model: 'claude-opus-4-6' }), { model: 'opus[1m]' }, 1e6, 967_000, 'modelWindow'],
  [
    "another model's [1m]",
    at(1000, { model: 'claude-opus-4-6' }),
    { model: 'sonnet[1m]' },
    200_000,
    167_000,
    'modelWindow',
  ],
  ['an older client', at(1000), {}, 1e6, 967_000, 'modelWindow'],
  ['the current client', at(1000, current), {}, 1e6, 367_000, 'clientDefault'],
  ['a default that the size disproves', at(570_000, current), {}, 1e6, 967_000, 'modelWindow'],
  [
    'that size, after a switch',
    at(570_000, current).command('model', 'Set model to `Sonnet 5.6`'),
    {},
    1e6,
    967_000,
    'modelWindow',
  ],
  ['/context', at(1000, current).command('context', reported('1m')), {}, 1e6, 967_000, 'contextCommand'],
  [
    'a past compaction',
    at(1000).compact('Summary', { trigger: 'auto', preTokens: 300_000 }),
    {},
    1e6,
    300_000,
    'pastCompaction',
  ],
  [
    'a manual compaction',
    at(1000).compact('Summary', { trigger: 'manual', preTokens: 300_000 }),
    {},
    1e6,
    967_000,
    'modelWindow',
  ],
  ['the setting', at(1000), { settingsWindow: 500_000 }, 1e6, 467_000, 'settings'],
  [
    "the model's setting",
    at(1000),
    { settingsWindow: 500_000, modelWindows: { 'claude-opus-5-6': 300_000 } },
    1e6,
    267_000,
    'modelSettings',
  ],
  [
    'the variable',
    at(1000),
    { settingsWindow: 500_000, flagWindow: 300_000, environmentWindow: 200_000 },
    1e6,
    167_000,
    'environment',
  ],
  [
    "a setting past the model's window",
    at(1000, { model: 'claude-haiku-4-5' }),
    { settingsWindow: 500_000 },
    200_000,
    167_000,
    'settings',
  ],
  [
    'the running client',
    at(1000),
    { environmentWindow: 200_000, live: { compactWindow: 600_000 } },
    1e6,
    567_000,
    'live',
  ],
  ['no auto-compaction', at(1000), { autoCompactOff: true }, 1e6, null, 'off'],
  ['an unknown model', at(1000, { model: 'other' }), {}, null, null, 'unknown'],
])('limits from %s', (_, transcript, client, window, compactAt, source) => {
  expect(statusFor(transcript, { client }).context).toMatchObject({ window, compactAt, source });
});

test('a file that opens in mid-conversation can still be compacted, and an empty one has no size', () => {
  const compact = statusFor(at(570_000)).priceList.find(({ action }) => action.kind === 'compact');
  expect(compact.tokens).toBeLessThan(80_000);
  expect(statusFor(new Transcript()).context).toMatchObject({ tokens: 0, upper: 0 });
});
