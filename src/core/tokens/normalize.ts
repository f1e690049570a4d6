/** Accents, Hangul vowels and finals, and kana voicing marks, as macOS stores them apart from their letters. */
const DECOMPOSED = /[\u0300-\u036f]|[\u1161-\u11c2\u3099\u309a]/;
/** Sorting a run of marks takes quadratic time, and no language has one this long. */
const RUN_OF_MARKS = /\p{M}{32}/u;

/** Bounds what one step holds. A piece never ends between a carriage return and its newline. */
const inPieces = (text: string, change: (piece: string) => string): string => text.replace(/.{1,32768}\n?/gs, change);

/** Split and joined, because a replacement keeps some 40 bytes for every match. */
export const withPlainNewlines = (text: string): string =>
  text.includes('\r') ? inPieces(text, (piece) => piece.split(/\r\n?/).join('\n')) : text;

/** The one tokenizer that Anthropic has published composes letters first, and later ones are taken to. */
export const composed = (text: string): string =>
  DECOMPOSED.test(text) ? inPieces(text, (piece) => (RUN_OF_MARKS.test(piece) ? piece : piece.normalize())) : text;
