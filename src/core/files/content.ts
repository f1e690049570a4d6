import { type ImageSize, imageSizeOf } from '../tokens/images';
import { withPlainNewlines } from '../tokens/normalize';
import { pdfPageCount } from '../tokens/pdf';
import { hasTooManyValues, readNotebook } from './notebook';

/** A million tokens, the largest window, is about 3 MB of text, and the API takes no request over 32 MB. */
export const MAX_INPUT_BYTES = 64 * 2 ** 20;
export const MAX_FILES = 100_000;
/** As in git, a NUL this early makes a file binary. */
export const HEAD_BYTES = 8000;

export type Problem =
  | 'binary'
  | 'notUtf8'
  | 'damagedImage'
  | 'damagedPdf'
  | 'tooLarge'
  | 'tooManyFiles'
  | 'tooManyValues'
  | 'special'
  | 'link'
  | 'missing'
  | 'forbidden'
  | 'unreadable';

const SIGNATURES = {
  'application/pdf': /^%PDF-\d/,
  'image/png': /^.PNG\r\n/s,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a(?![ -~]{4})/,
  'image/webp': /^RIFF.{4}WEBP/s,
};
type MediaType = keyof typeof SIGNATURES;

export type InputPart =
  | { type: 'text'; text: string }
  | { type: 'image'; bytes: Uint8Array; mediaType: Exclude<MediaType, 'application/pdf'>; size: ImageSize }
  | { type: 'pdf'; bytes: Uint8Array; pages: number };

/** What the model would be sent for one input. */
export interface Content {
  kind: InputPart['type'] | 'notebook';
  parts: InputPart[];
  /** A notebook has cells whose outputs Read leaves out. */
  outputsLeftOut?: boolean;
}

const decoder = new TextDecoder('utf-8', { fatal: true });

function mediaTypeOf(bytes: Uint8Array): MediaType | undefined {
  const opening = String.fromCharCode(...bytes.subarray(0, 12));
  return (Object.keys(SIGNATURES) as MediaType[]).find((type) => SIGNATURES[type].test(opening));
}

/** Needs only the first `HEAD_BYTES`, so the rest of a binary file need not be read. */
export const isBinary = (bytes: Uint8Array): boolean =>
  bytes.subarray(0, HEAD_BYTES).includes(0) && !mediaTypeOf(bytes);

function mediaOf(bytes: Uint8Array): InputPart | Problem | undefined {
  const mediaType = mediaTypeOf(bytes);
  if (!mediaType) return undefined;
  if (mediaType === 'application/pdf') {
    const pages = pdfPageCount(bytes);
    return pages ? { type: 'pdf', bytes, pages } : 'damagedPdf';
  }
  const size = imageSizeOf(bytes);
  return size ? { type: 'image', bytes, mediaType, size } : 'damagedImage';
}

/** Claude Code sends plain newlines, however the text was saved. */
export const textContent = (text: string): Content => ({
  kind: 'text',
  parts: [{ type: 'text', text: withPlainNewlines(text) }],
});

/** The kind is told from the bytes. Only a notebook is told by its name, as Read does. */
export function contentOf(bytes: Uint8Array, path: string): Content | Problem {
  if (isBinary(bytes)) return 'binary';
  const media = mediaOf(bytes);
  if (media) return typeof media === 'string' ? media : { kind: media.type, parts: [media] };
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    return 'notUtf8';
  }
  const isNotebook = /\.ipynb$/i.test(path);
  if (isNotebook && hasTooManyValues(bytes)) return 'tooManyValues';
  const notebook = isNotebook ? readNotebook(text) : undefined;
  if (!notebook) return textContent(text);
  const images = notebook.images.map(mediaOf).filter((image) => typeof image === 'object');
  const parts = [...textContent(notebook.text).parts, ...images];
  return { kind: 'notebook', parts, outputsLeftOut: notebook.outputsLeftOut };
}
