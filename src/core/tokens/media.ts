import { attempt } from '../attempt';
import type { Tokenizer } from '../pricing/models';
import { type ImageSize, imageSizeOf, imageTokens } from './images';
import { pdfPageCount, pdfTokens } from './pdf';

/** A size is nearly always in the first bytes, but a JPEG's can follow megabytes of metadata. Multiples of four. */
const HEADER_LENGTHS = [1024, 2 ** 17, Number.POSITIVE_INFINITY];
/** For an image whose size cannot be read: a laptop's screenshot. */
const USUAL_IMAGE: ImageSize = { width: 1440, height: 900 };

const onEach = (count: (tokenizer: Tokenizer) => number) => ({ old: count('old'), new: count('new') });

function decode(base64: string): Uint8Array {
  const binary = attempt(() => atob(base64)) ?? '';
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function imageTokensOf(base64: string): Record<Tokenizer, number> {
  let size: ImageSize | undefined;
  for (const length of HEADER_LENGTHS) size ??= imageSizeOf(decode(base64.slice(0, length)));
  return onEach((tokenizer) => imageTokens(size ?? USUAL_IMAGE, tokenizer));
}

export function pdfTokensOf(base64: string): Record<Tokenizer, number> {
  const pages = pdfPageCount(decode(base64)) ?? 1;
  return onEach((tokenizer) => pdfTokens(pages, tokenizer).tokens);
}
