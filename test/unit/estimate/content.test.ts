import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_CLIENT_LIMITS } from '../../../src/core/context/client-limits';
import { contentOf } from '../../../src/core/files/content';
import { countOf, cutsOf } from '../../../src/core/files/count';
import { plainPdf } from '../../support/pdf';
import { pngBytes } from '../../support/transcript';

const TEXT = 'const 인사 = "안녕";\nconsole.log(인사);\n';
const bytesOf = (value) => Buffer.from(value);
const count = (bytes, path = 'file', tokenizer = 'new') =>
  countOf(contentOf(bytesOf(bytes), path), { path, route: 'file', bytes: bytes.length }, tokenizer);

test.each([
  ['a byte order mark', `\ufeff${TEXT}`],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
])('text saved with %s is the same text', (_, saved) => {
  expect(contentOf(bytesOf(saved), 'a.ts')).toEqual({ kind: 'text', parts: [{ type: 'text', text: TEXT }] });
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le'), 'binary'],
  ['CP949', Buffer.from('bec8b3e70a', 'hex'), 'notUtf8'],
  ['Latin-1, far into the file', Buffer.from(`${'a'.repeat(20_000)}caf\xe9`, 'latin1'), 'notUtf8'],
  ['a program', Buffer.from('7f454c4602010100', 'hex'), 'binary'],
  ['a cut-off image', pngBytes(10, 10).subarray(0, 14), 'damagedImage'],
  ['a PDF with no pages', bytesOf('%PDF-1.4\n'), 'damagedPdf'],
])('%s is refused with its cause', (_, bytes, problem) => {
  expect(contentOf(bytes, 'a.txt')).toBe(problem);
});

test('CRLF is one newline wherever it falls in a long text', () => {
  for (const start of ['', 'a']) {
    const [{ text }] = contentOf(bytesOf(start + '\r\n'.repeat(50_000)), 'a.txt').parts;
    expect(text).toHaveLength(start.length + 50_000);
  }
});

test('decomposed letters count as composed ones', () => {
  expect(count(TEXT.normalize('NFD')).tokens).toBe(count(TEXT).tokens);
});

test('an image is counted by its size, whatever its name', () => {
  const screen = pngBytes(1920, 1080, 50_000);
  expect(count(screen, 'a.txt')).toMatchObject({ kind: 'image', tokens: 2691, upper: 2691, images: 1 });
  expect(count(screen, 'a.png', 'old').tokens).toBe(1560);
  expect(count(Buffer.from('474946383961c800c800000000', 'hex'))).toMatchObject({ kind: 'image', tokens: 64 });
});

test.each(['<svg width="2000" height="2000"></svg>', 'GIF89a is a format.'])('%s is text', (text) =>
  expect(count(text, 'notes.md').kind).toBe('text'),
);

test('an empty file is exactly nothing', () => {
  expect(count('')).toMatchObject({ tokens: 0, upper: 0, exact: true });
});

describe('a notebook', () => {
  const notebook = (picture) => {
    const data = {
      'image/png': picture.toString('base64'),
      'text/html': 'x'.repeat(90_000),
      'text/plain': ['<Figure>'],
    };
    return JSON.stringify({ cells: [{ cell_type: 'code', source: ['plot(', 'x)'], outputs: [{ data }] }] });
  };

  test('counts its pictures as pictures and leaves out what Read does', () => {
    const { tokens, images } = count(notebook(pngBytes(1000, 1000, 5000)), 'a.ipynb');
    expect(images).toBe(1);
    expect(tokens - 1296).toBeGreaterThan(0);
    expect(tokens - 1296).toBeLessThan(60);
  });

  test('says when outputs are too large for Read', () => {
    const counted = count(notebook(pngBytes(1000, 1000, 9000)), 'a.ipynb');
    expect(counted.tokens).toBeLessThan(100);
    expect(cutsOf(counted, DEFAULT_CLIENT_LIMITS)).toEqual([{ kind: 'readDropsOutputs' }]);
  });

  test('with too many values is refused unparsed', () => {
    expect(contentOf(Buffer.alloc(500_001, '['), 'a.ipynb')).toBe('tooManyValues');
  });

  test('that does not parse is text', () => expect(count('{"cells": [', 'a.ipynb').kind).toBe('text'));
});

test.each([
  [{ bytes: 30_000, tokens: 9000 }, []],
  [{ bytes: 30_001, tokens: 9000 }, ['preview']],
  [{ bytes: 60_000, tokens: 24_000, upper: 26_000 }, ['readMayCut', 'preview']],
  [{ bytes: 90_000, tokens: 40_000 }, ['readCuts', 'preview']],
  [{ bytes: 300_000, tokens: 120_000 }, ['readRefuses', 'preview']],
  [{ bytes: 300_000, tokens: 120_000, route: 'output' }, ['preview']],
  [{ bytes: 300_000, tokens: 120_000, route: 'paste' }, []],
  [{ bytes: 300_000, tokens: 2000, kind: 'image' }, []],
  [{ bytes: 300_000, tokens: 30_000, kind: 'pdf', pages: 10 }, []],
  [{ bytes: 300_000, tokens: 33_000, kind: 'pdf', pages: 11 }, ['readInRanges']],
])('%j meets %j', (size, kinds) => {
  const cuts = cutsOf({ route: 'file', kind: 'text', upper: size.tokens, ...size }, DEFAULT_CLIENT_LIMITS);
  expect(cuts.map(({ kind }) => kind)).toEqual(kinds);
});

test('Read gives a file whole, gives its first page, or refuses it', () => {
  const readCut = (bytes, tokens) =>
    cutsOf({ route: 'file', kind: 'text', bytes, tokens, upper: tokens }, DEFAULT_CLIENT_LIMITS)[0];
  expect(readCut(30_000, 25_000)).toBeUndefined();
  expect(readCut(90_000, 42_500)).toEqual({ kind: 'readCuts', share: 0.5, capTokens: 25_000 });
  expect(readCut(262_145, 100)).toEqual({ kind: 'readRefuses' });
});

test('any bytes give a problem or a sound count', () => {
  const openings = ['', '\xff\xd8\xff', 'GIF89a', 'RIFF0000WEBPVP8X', '{"cells":['].map((text) =>
    Buffer.from(text, 'latin1'),
  );
  const opening = fc.constantFrom(...openings, pngBytes(1, 1).subarray(0, 16), plainPdf(1));
  const property = fc.property(opening, fc.uint8Array({ maxLength: 40, size: 'max' }), (start, rest) => {
    const bytes = Buffer.concat([start, rest]);
    if (typeof contentOf(bytes, 'a.ipynb') === 'string') return;
    const { tokens, upper } = count(bytes, 'a.ipynb');
    expect(Number.isInteger(tokens) && tokens >= 0 && upper >= tokens).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
