import type { Tokenizer } from '../pricing/models';
import { readPdfObjects } from './pdf-objects';
import { convertTokens } from './tokenizers';

const MAX_PAGES = 1_000_000;
/** A page is sent as its text and as a picture. The text's usual range is given on the older tokenizer. */
const PAGE = { text: 1500, denseText: 3000, picture: 1568 };

/** The pages of a PDF's latest revision; `undefined` when it is no PDF, or is too damaged or encrypted to tell. */
export function pdfPageCount(bytes: Uint8Array): number | undefined {
  const { objects, trailers } = readPdfObjects(bytes);
  const entry = (dictionary: string | undefined, key: string): string | undefined => {
    const [, number, isReference] = new RegExp(`/${key}\\s+(\\d+)(\\s+\\d+\\s+R)?`).exec(dictionary ?? '') ?? [];
    return isReference ? objects.get(Number(number)) : number;
  };
  const trailer = trailers.findLast((dictionary) => /\/Root\b/.test(dictionary));
  const declared = Number.parseInt(entry(entry(entry(trailer, 'Root'), 'Pages'), 'Count') ?? '', 10);
  const pages = declared || [...objects.values()].filter((body) => /\/Type\s*\/Page\b/.test(body)).length;
  return pages > 0 && pages <= MAX_PAGES ? pages : undefined;
}

export function pdfTokens(pages: number, tokenizer: Tokenizer): { tokens: number; upper: number } {
  const withText = (text: number) => pages * (convertTokens(text, 'old', tokenizer) + PAGE.picture);
  return { tokens: withText(PAGE.text), upper: withText(PAGE.denseText) };
}
