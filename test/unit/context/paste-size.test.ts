import { expect, test } from 'vitest';
import { sizePaste } from '../../../src/core/dashboard/paste-size';
import { countOf } from '../../../src/core/files/count';
import { textTokensOf } from '../../../src/guard/hooks/draft';
import { conversationOf, models } from '../../support/gauge';
import { answered, korean } from './support';

const clean = `${korean(40)}\n`.repeat(20);

test.for([
  ['clean', clean],
  ['decomposed', clean.normalize('NFD')],
  ['with Windows newlines', clean.replaceAll('\n', '\r\n')],
])('a paste has one size in the estimate, the dashboard and the guard: %s', ([, text]) => {
  const snapshot = conversationOf(answered()).snapshot();
  const { calibration, setup } = snapshot.main;
  const { tokenizer } = models.get(setup.model);
  const { upper } = sizePaste({ text: clean, images: [] }, calibration)[tokenizer];
  const input = { path: '', route: 'paste', bytes: 1 };
  expect([
    countOf({ kind: 'text', parts: [{ type: 'text', text }] }, input, tokenizer, calibration).upper,
    sizePaste({ text, images: [] }, calibration)[tokenizer].upper,
    textTokensOf({ text, attachments: [], files: [] }, { snapshot, pricing: { models } }),
  ]).toEqual([upper, upper, upper]);
});

test('a decomposed paste keeps its size in the gauge once it is sent', () => {
  const sizeOf = (text) => conversationOf(answered().prompt(text)).snapshot().main.context;
  expect(sizeOf(clean.normalize('NFD'))).toEqual(sizeOf(clean));
});
