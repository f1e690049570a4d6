// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this file removes
const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\))/g;
const INVISIBLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const stripEscapes = (text: string): string => text.replace(ESCAPE_SEQUENCE, '');

/** Transcript text as one short line, with control characters shown as symbols so that no terminal obeys them. */
export function oneLine(text: string, maxLength = 80): string {
  const letters = [
    ...text
      .slice(0, maxLength * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  const shown = letters.length > maxLength ? [...letters.slice(0, maxLength - 1), '…'] : letters;
  return shown
    .join('')
    .replace(INVISIBLE, (character) =>
      character < ' ' ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : '\ufffd',
    );
}

/** The shape of `vscode.l10n.t`. Always call it as `t` with a literal, which is how messages are found for translation. */
export type Translate = (message: string, ...values: (string | number)[]) => string;

/** For surfaces outside the extension host. With no bundle it gives English. */
export const translator =
  (bundle: Record<string, string> = {}): Translate =>
  (message, ...values) =>
    (bundle[message] ?? message).replace(/\{(\d+)\}/g, (whole, index) => String(values[Number(index)] ?? whole));

/** 32 bits. Another `multiplier` gives another 32. */
export function hashOf(text: string, multiplier = 0x9e3779b1): number {
  let state = multiplier;
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), multiplier);
    state ^= state >>> 15;
  }
  return state;
}
