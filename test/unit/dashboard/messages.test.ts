import { expect, test } from 'vitest';
import { pageHtml } from '../../../src/core/dashboard/html';
import { readPageMessage } from '../../../src/core/dashboard/page-messages';
import { quotePaste } from '../../../src/core/dashboard/paste-quote';
import { sizePaste } from '../../../src/core/dashboard/paste-size';
import { MAX_PASTE_CHARACTERS } from '../../../src/core/dashboard/views';
import { conversationOf, models } from '../../support/gauge';
import { Transcript } from '../../support/transcript';

test.each([
  undefined,
  'ready',
  { type: 'runCommand', command: 'anything' },
  { type: 'openLine', line: 0 },
  { type: 'openLine', line: 1.5 },
  { type: 'openLine', line: '3' },
  { type: 'openFile' },
  { type: 'show', request: { view: 'savings', policy: { kind: 'compactAt', tokens: Number.NaN } } },
  { type: 'show', request: { view: 'history', by: 'year', days: 1 } },
  { type: 'takeOffer', path: 'a', kind: 'cold', id: 'anything' },
  { type: 'notePercent', block: 0, percent: 101 },
  { type: 'pricePaste', paste: { text: '', images: [{ width: 0, height: 1, bytes: 1 }] } },
])('refuses %j', (message) => expect(readPageMessage(message)).toBeUndefined());

test('refuses a paste over the limit, and drops fields that it does not know', () => {
  const paste = { text: 'x'.repeat(MAX_PASTE_CHARACTERS + 1), images: [] };
  expect(readPageMessage({ type: 'pricePaste', paste })).toBeUndefined();
  expect(readPageMessage({ type: 'openLine', line: 3, path: '/other' })).toEqual({ type: 'openLine', line: 3 });
});

test('a translation cannot end its script element', () => {
  const bundle = { Now: '</script><p>' };
  const html = pageHtml({ place: 'editor', language: 'ko', bundle, script: 'a', style: 'b', nonce: 'n' });
  expect(JSON.parse(/application\/json">(.*?)<\/script>/.exec(html)[1])).toEqual({ bundle });
});

test("a paste is counted on the next request's tokenizer, and checked against the limits", () => {
  const size = sizePaste({ text: '', images: [{ width: 1920, height: 1080, bytes: 1000 }] }, undefined);
  const quoteOn = (model, compactAt) => {
    const transcript = new Transcript({ model }).prompt('Hi').reply('Done.', { write: 100_000 });
    const { main } = conversationOf(transcript).snapshot();
    return quotePaste(main, size, { window: 200_000, compactAt }, { now: transcript.now, models });
  };
  expect(quoteOn('claude-opus-5-6', 102_000)).toMatchObject({ addedTokens: 2691, overflows: 'compactAt' });
  expect(quoteOn('claude-haiku-4-5', 102_000)).toMatchObject({ addedTokens: 1560, overflows: undefined });
});
