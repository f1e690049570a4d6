import fc from 'fast-check';
import { expect, test } from 'vitest';
import { estimateText } from '../../../src/core/tokens/measure';
import { TEXT_FEATURES } from '../../../src/core/tokens/scan';
import weights from '../../../src/core/tokens/weights.json';
import { korean, prose, tokensIn } from './support';

const perCharacter = (text, tokenizer) => tokensIn(text, tokenizer) / text.length;

test('the weights file has every text feature, and none counts below zero', () => {
  expect(Object.keys(weights.text)).toEqual(TEXT_FEATURES.toSorted());
  expect(Math.min(...Object.values(weights.text).flat())).toBeGreaterThanOrEqual(0);
});

test('English prose is four to five characters a token on the older tokenizer, and denser on the newer', () => {
  expect(1 / perCharacter(prose(50), 'old')).toSatisfy((characters: number) => characters > 4 && characters < 5.2);
  expect(tokensIn(prose(50), 'new')).toBeGreaterThan(1.25 * tokensIn(prose(50), 'old'));
});

test.each(['old', 'new'])(
  'JSON is denser than prose, and random text denser still, on the %s tokenizer',
  (tokenizer) => {
    const json = JSON.stringify(Array.from({ length: 100 }, (_, id) => ({ id, name: 'gauge', tags: ['a', 'b'] })));
    const random = Buffer.from(Array.from({ length: 3000 }, (_, n) => (n * n * 7919) % 251)).toString('base64');
    expect(perCharacter(json, tokenizer)).toBeGreaterThan(1.5 * perCharacter(prose(50), tokenizer));
    expect(perCharacter(random, tokenizer)).toBeGreaterThan(1.2 * perCharacter(json, tokenizer));
  },
);

test.each(['한', '漢', 'か', 'カ', 'ㅋ'])('%s keeps its stated prior', (character) => {
  expect([tokensIn(character.repeat(1000), 'old'), tokensIn(character.repeat(1000), 'new')]).toSatisfy(
    ([old, newer]) => Math.abs(old - 900) < 15 && Math.abs(newer - 1400) < 20,
  );
});

test.each([
  ['Russian', 'Эта функция читает файл и считает токены. ', 0.33, 0.6],
  ['Greek', 'Αυτή η συνάρτηση διαβάζει ένα αρχείο. ', 0.5, 0.9],
  ['Hindi', 'यह फ़ंक्शन एक फ़ाइल पढ़ता है। ', 0.7, 1.2],
  ['Vietnamese', 'Hàm này đọc một tệp và đếm số từ. ', 0.45, 0.9],
  ['emoji', '🚀🎉', 1, 1.6],
])('%s is not counted as English', (_, sample, least, most) => {
  for (const tokenizer of ['old', 'new']) {
    expect(perCharacter(sample.repeat(50), tokenizer)).toBeGreaterThan(least);
    expect(perCharacter(sample.repeat(50), tokenizer)).toBeLessThan(most);
  }
});

test('a script that has only a prior gets a wider upper bound', () => {
  const margin = (text) => estimateText(text, 'new').upper / tokensIn(text);
  expect(margin(prose(50))).toBeLessThan(1.15);
  expect(margin(korean(50))).toBeGreaterThan(1.4);
});

test("Windows line endings count about as Unix ones, and a file's type is told in any case", () => {
  const lines = 'const size = measure(text);\n'.repeat(200);
  expect(tokensIn(lines.replaceAll('\n', '\r\n')) / tokensIn(lines)).toBeCloseTo(1, 1);
  expect(estimateText(lines, 'new', 'C:\\code\\MAIN.GO')).toEqual(estimateText(lines, 'new', 'main.go'));
  expect(estimateText(lines, 'new', 'main.go').tokens).not.toBe(estimateText(lines, 'new', 'notes.md').tokens);
});

test('any text has a whole count that never falls as the text grows', () => {
  const texts = fc.string({ unit: fc.oneof(fc.nat(127), fc.nat(0xffff)).map((unit) => String.fromCharCode(unit)) });
  const property = fc.property(texts, texts, fc.constantFrom('old', 'new'), (start, end, tokenizer) => {
    const { tokens, upper } = estimateText(start + end, tokenizer);
    expect(Number.isInteger(tokens) && Number.isInteger(upper) && upper >= tokens).toBe(true);
    expect(tokens).toBeGreaterThanOrEqual(tokensIn(start, tokenizer));
    expect(tokens === 0).toBe(start + end === '');
  });
  fc.assert(property, { seed: 3 });
});
