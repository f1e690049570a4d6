import { expect, test } from 'vitest';
import { becomesPreview, characterLimitOf, DEFAULT_CLIENT_LIMITS } from '../../../src/core/context/client-limits';

test.each([
  ['Read', { toolCharacters: { Read: 5 } }, Infinity],
  ['Bash', {}, 30_000],
  ['Bash', { toolCharacters: { Bash: 90_000 } }, 90_000],
  ['Bash', { resultCharacters: 10_000 }, 10_000],
  ['WebFetch', {}, 50_000],
  ['constructor', {}, 50_000],
])('the limit of %s with %j is %d', (tool, change, limit) => {
  expect(characterLimitOf(tool, { ...DEFAULT_CLIENT_LIMITS, ...change })).toBe(limit);
});

test.each([
  ['Bash', { characters: 30_000, tokens: 1 }, false],
  ['Bash', { characters: 30_001, tokens: 1 }, true],
  ['Read', { characters: 900_000, tokens: 300_000 }, false],
  ['WebFetch', { characters: 40_000, tokens: 26_000 }, false],
  ['mcp__db__query', { characters: 40_000, tokens: 26_000 }, true],
])('%s output of %j becomes a preview: %s', (tool, size, expected) => {
  expect(becomesPreview(tool, size, DEFAULT_CLIENT_LIMITS)).toBe(expected);
});
