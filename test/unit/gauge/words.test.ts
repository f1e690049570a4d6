import { expect, test } from 'vitest';
import { formatDuration, formatTokens, formatUsd } from '../../../src/core/format';
import { describeGauge, describeStatus } from '../../../src/core/status-words';
import { oneLine, translator } from '../../../src/core/text';
import { readCommandOutcome } from '../../../src/core/transcript/commands';
import { escapeMarkdown, labelText, notificationText } from '../../../src/extension/safe-text';
import { statusFor } from '../../support/gauge';
import { Transcript } from '../../support/transcript';

const gauge = (transcript, client = {}) =>
  describeGauge(statusFor(transcript, { client }), transcript.now, translator());
const at = (tokens, options?) =>
  new Transcript(options)
    .prompt('Hello')
    .wait(30)
    .reply('Hi', { write: tokens - 10, output: 10 });

test('the gauge counts down from the start of the last request', () => {
  expect(
    gauge(
      at(164_000, { version: '2.1.358' })
        .wait(17.5 * 60)
        .prompt('Next'),
    ),
  ).toBe('~164k 41% · warm 42m');
});

test('a cold gauge gives the price of the next send', () => {
  expect(gauge(at(412_000).wait(3600), { settingsWindow: 500_000 })).toBe('412k 82% · cold $3.30');
});

test.for([
  ['system', 'the system prompt changed'],
  ['history', 'earlier messages changed'],
])('a cache that is cold by cause %s says so', ([cause, words]) => {
  const status = statusFor(at(50_000));
  const cache = { ...status.cache, state: 'cold', rewriteTokens: 50_000, cause };
  expect(JSON.stringify(describeStatus({ ...status, cache }, 0, translator()))).toContain(words);
});

test('an unknown model shows its tokens', () => {
  expect(gauge(at(20_000, { model: 'claude-new-9' }))).toBe('20k · warm 59m · price unknown');
});

test('figures are short and never round to a wrong unit', () => {
  expect([0, 999, 1050, 62_500, 999_600, 1_178_470, 2.1e9].map(formatTokens)).toEqual([
    '0',
    '999',
    '1.1k',
    '62.5k',
    '1M',
    '1.18M',
    '2.1B',
  ]);
  expect([0, 0.0004, 0.042, 0.0999, 999.999, -3.3].map(formatUsd)).toEqual([
    '$0.00',
    '$0.0004',
    '$0.042',
    '$0.10',
    '$1,000.00',
    '-$3.30',
  ]);
  expect([-5, 59_000, 60_000, 3_600_000, 7_200_000, 2e8].map(formatDuration)).toEqual([
    '0s',
    '59s',
    '1m',
    '60m',
    '2h',
    '2d',
  ]);
});

test.each([
  ['Set model to `Sonnet 5.6` for this session only', { model: 'claude-sonnet-5-6' }],
  ['Set model to `claude-opus-4-6[1m]`', { model: 'claude-opus-4-6[1m]' }],
  ['Set model to \u001b[1mOpus 4.8 (1M context)\u001b[22m', { model: 'claude-opus-4-8[1m]' }],
  ['Set model to \u001b[1mopus (claude-opus-4-5-20251101)\u001b[22m', { model: 'claude-opus-4-5-20251101' }],
  ['Set effort level to low (this session only)', { effort: 'low' }],
  ['\u001b[1mContext Usage\u001b[22m\nclaude-sonnet-4-5 · 66k/200k tokens (33%)', { compactWindow: 200_000 }],
])('reads the outcome %j', (output, outcome) => {
  expect(readCommandOutcome(`<local-command-stdout>${output}</local-command-stdout>`)).toMatchObject(outcome);
});

test('a cancelled switch changes nothing', () => {
  expect(readCommandOutcome('<local-command-stdout>Kept model as `Opus 5.6`</local-command-stdout>')).toBeUndefined();
});

test('transcript text cannot steer a terminal, a tooltip or a notification', () => {
  expect(oneLine('a\u001b[2J\u009b\u202e\nb')).toBe('a␛[2J\ufffd\ufffd b');
  expect(oneLine('😀'.repeat(9), 3)).toBe('😀😀…');
  expect(escapeMarkdown('[a](command:x) <b>')).toBe(String.raw`\[a\]\(command\:x\) \<b\>`);
  expect(notificationText('[a](command:x)')).not.toContain('](');
  expect(labelText('$(zap)')).not.toContain('$(');
});
