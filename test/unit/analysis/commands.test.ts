import { expect, test } from 'vitest';
import { readCommandOutcome } from '../../../src/core/transcript/commands';

test.for([
  [
    '↯ Fast mode ON · model set to `Opus 5.5` · $8/$40 per Mtok',
    { kind: 'model', model: 'claude-opus-5-5', fast: true },
  ],
  [
    'Set model to `Sonnet 5.6` for this session only · Fast mode OFF',
    { kind: 'model', model: 'claude-sonnet-5-6', fast: false },
  ],
  ['Set model to `Opus 5.5` with `low` effort', { kind: 'model', model: 'claude-opus-5-5', effort: 'low' }],
  ['\u001b[38;5;208m↯\u001b[39m Fast mode ON · $10/$50 per Mtok', { kind: 'fast', on: true }],
  ['↯ Kept Fast mode ON', undefined],
  ['Fast mode unavailable: Fast mode is currently unavailable', undefined],
  ['Set model to `Opus in plan mode, else Sonnet` for this session only', undefined],
])('%s', ([output, outcome]) => {
  expect(readCommandOutcome(`<local-command-stdout>${output}</local-command-stdout>`)).toEqual(outcome);
});
