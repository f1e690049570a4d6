import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pdfPageCount, pdfTokens } from '../../../src/core/tokens/pdf';
import { objectStream, PDF_TRAILER, pageTree, pdfObject, pdfOf, pdfStream, plainPdf } from '../../support/pdf';

const xrefStream = pdfStream(4, '/Type/XRef/Root 1 0 R', Buffer.alloc(8));
const compressed = pdfOf(objectStream(3, pageTree(12)), xrefStream);
const updated = (...parts) => Buffer.concat([...parts, PDF_TRAILER]);

test.each([
  ['a plain file', plainPdf(3), 3],
  ['compressed object streams', compressed, 12],
  ['an update that removes pages', updated(plainPdf(5), pdfObject(...pageTree(2)[1])), 2],
  ['a plain update of a compressed file', updated(compressed, pdfObject(...pageTree(4)[1])), 4],
  ['a compressed update of a plain file', updated(plainPdf(2), objectStream(3, pageTree(7))), 7],
  ['an outline with a larger count', updated(plainPdf(2), pdfObject(5, '<</Type/Outlines/Count 90>>')), 2],
  [
    'another PDF attached',
    updated(plainPdf(2), pdfStream(5, '', updated(pdfStream(6, '', compressed), plainPdf(9)))),
    2,
  ],
  ['an indirect count', updated(plainPdf(2), pdfObject(2, '<</Type/Pages/Count 6 0 R>>'), pdfObject(6, '8')), 8],
  ['a file that lost its trailer', plainPdf(3).subarray(0, -PDF_TRAILER.length), 3],
  ['encrypted object streams', pdfOf(pdfStream(3, '/Type/ObjStm/Filter/FlateDecode', Buffer.alloc(99, 7))), undefined],
  ['no PDF', Buffer.from('hello'), undefined],
])('counts the pages of %s', (_, bytes, pages) => {
  expect(pdfPageCount(bytes)).toBe(pages);
});

test('gives up on a decompression bomb', () => {
  const bomb = pdfStream(3, '/Type/ObjStm/First 0/Filter/FlateDecode', deflateSync(Buffer.alloc(40 * 2 ** 20)));
  expect(pdfPageCount(Buffer.concat([plainPdf(1), ...Array(500).fill(bomb)]))).toBeUndefined();
});

test('a damaged file gives a whole number of pages or nothing', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 8 });
  const property = fc.property(fc.constantFrom(plainPdf(3), compressed), edits, (original, changes) => {
    const bytes = Uint8Array.from(original);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    expect(String(pdfPageCount(bytes))).toMatch(/^([1-9]\d*|undefined)$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a page is its text and its picture', () => {
  expect(pdfTokens(10, 'old')).toEqual({ tokens: 30_680, upper: 45_680 });
  expect(pdfTokens(10, 'new').tokens).toBeGreaterThan(30_680);
});
