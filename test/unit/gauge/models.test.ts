import { expect, test } from 'vitest';
import { CURRENT_MODELS, ModelTable } from '../../../src/core/pricing/models';
import { models } from '../../support/gauge';

test.each([
  ['claude-haiku-4-5-20251001', 'Haiku 4.5', 1, 200_000],
  ['claude-haiku-4-5@20251001', 'Haiku 4.5', 1, 200_000],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'Haiku 4.5', 1, 200_000],
  ['anthropic.claude-opus-4-6-v1', 'Opus 4.6', 5, 200_000],
  ['claude-3-5-sonnet-v2@20241022', 'Sonnet 3.5', 3, 200_000],
  ['claude-3-5-haiku-latest', 'Haiku 3.5', 0.8, 200_000],
  ['claude-opus-4-6[1m]', 'Opus 4.6', 5, 1_000_000],
  ['claude-opus-4-20250514', 'Opus 4', 15, 200_000],
  ['claude-opus-4-0', 'Opus 4', 15, 200_000],
  ['claude-opus-5', 'Opus 5', 5, 1_000_000],
  ['claude-opus-5-5', 'Opus 5.5', 4, 1_000_000],
  ['anthropic/claude-sonnet-4.5', 'Sonnet 4.5', 3, 200_000],
  [
    'arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-4-5-20250929-v1:0',
    'Sonnet 4.5',
    3,
    200_000,
  ],
])('%s is %s', (id, name, input, window) => {
  expect(models.get(id)).toMatchObject({ name, input, window });
});

test.each([
  'claude-opus-5-7',
  'claude-opus-5-55',
  'claude-opus-5-preview',
  'constructor',
  'arn:aws:bedrock:x:1:application-inference-profile/abc',
])('%s has no price, whatever it starts with', (id) => expect(models.get(id).input).toBeUndefined());

test('only a regional endpoint is regional', () => {
  const regional = ['us.', 'apac.', 'global.', ''].map(
    (prefix) => models.get(`${prefix}anthropic.claude-opus-5`).regional,
  );
  expect(regional).toEqual([true, true, false, false]);
});

test('users can add a model, and change one fact of a known one', () => {
  const table = new ModelTable({ 'claude-opus-6': { input: 1, output: 2, cacheRead: 0.1 }, 'opus-5-6': { output: 9 } });
  expect(table.get('claude-opus-6-20270101')).toMatchObject({ input: 1, tokenizer: 'new' });
  expect(table.get('claude-opus-5-6')).toMatchObject({ input: 4, output: 9 });
});

test('every model on the price list has a price', () => {
  expect(CURRENT_MODELS.map((id) => models.get(id).input)).toEqual([8, 4, 2, 0.1]);
});
