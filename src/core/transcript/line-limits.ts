/** A shorter line cannot take much memory to parse, whatever it holds. */
const CHECKED_ABOVE = 2 ** 20;
const MAX_NESTING = 1000;
const MAX_VALUES = 2_000_000;

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;

function endOfString(line: string, opening: number): number {
  for (let quote = line.indexOf('"', opening + 1); quote >= 0; quote = line.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (line.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2) return quote;
  }
  return line.length;
}

/** Parsing takes some 50 bytes for each bracket, so a long line of nothing else would exhaust the memory. */
export function isTooIntricate(line: string): boolean {
  if (line.length <= CHECKED_ABOVE) return false;
  let depth = 0;
  let values = 0;
  for (let index = 0; index < line.length && depth <= MAX_NESTING && values <= MAX_VALUES; index++) {
    const code = line.charCodeAt(index);
    // Square brackets and braces differ in one bit.
    const bracket = code | 0x20;
    if (code === QUOTE) index = endOfString(line, index);
    else if (code === COMMA) values++;
    else if (bracket === 0x7d) depth--;
    else if (bracket === 0x7b) {
      depth++;
      values++;
    }
  }
  return depth > MAX_NESTING || values > MAX_VALUES;
}
