const PROBE_BYTES = 4;
const STRIDE = 8;
/** A word this long has a whole probe inside it wherever it lies. */
const SHORTEST_WORD = STRIDE + PROBE_BYTES - 1;
const LONGEST_ESCAPE = 6;
const HASH_BITS = 15;

const hash = (probe: number): number => Math.imul(probe, 0x9e3779b1) >>> (32 - HASH_BITS);

/** A quote in a word is the edge of a JSON string. Any other character may be written as an escape. */
function spellingsOf(character: string): string[] {
  const code = character.charCodeAt(0).toString(16).padStart(4, '0');
  return character === '"' ? [character] : [...new Set([character, `\\u${code}`, `\\u${code.toUpperCase()}`])];
}

/** The first bytes of every spelling of a word. */
function openingsOf(word: string, opening = ''): string[] {
  if (opening.length >= SHORTEST_WORD) return [opening];
  return spellingsOf(word.charAt(0)).flatMap((spelling) => openingsOf(word.slice(1), opening + spelling));
}

const patternOf = (word: string): string =>
  [...word].map((character) => `(?:${spellingsOf(character).join('|').replace(/[\\}]/g, '\\$&')})`).join('');

/**
 * Finds words in JSON bytes, however they are spelled, while looking at only four bytes in every eight.
 * That is several times faster than one `indexOf`, which would also miss `"\u0075sage"`.
 */
export class Sieve {
  private readonly suspects = new Uint8Array(2 ** HASH_BITS);
  private readonly pattern: RegExp;
  private readonly reach: number;

  /** Each word is ASCII, and at least 11 characters long. */
  constructor(words: string[]) {
    for (const opening of words.flatMap((word) => openingsOf(word))) {
      const probes = new Int32Array(1);
      const bytes = Buffer.from(probes.buffer);
      for (let at = 0; at < STRIDE; at++) {
        bytes.write(opening.slice(at), 'latin1');
        this.suspects[hash(probes[0] as number)] = 1;
      }
    }
    this.pattern = new RegExp(words.map(patternOf).join('|'));
    this.reach = LONGEST_ESCAPE * Math.max(...words.map((word) => word.length));
  }

  /** A place inside the first word in `bytes[start, end)`, or -1. `probes` is a view of the same memory. */
  find(bytes: Buffer, probes: Int32Array, start: number, end: number): number {
    const last = end >> 2;
    for (
      let at = this.suspect(probes, ((start + 7) >> 3) << 1, last);
      at < last;
      at = this.suspect(probes, at + 2, last)
    ) {
      const from = Math.max(start, at * PROBE_BYTES - STRIDE + 1);
      const found = bytes.toString('latin1', from, Math.min(end, at * PROBE_BYTES + this.reach)).search(this.pattern);
      if (found >= 0 && found < STRIDE) return from + found;
    }
    return -1;
  }

  private suspect(probes: Int32Array, first: number, last: number): number {
    const { suspects } = this;
    let at = first;
    while (at < last && suspects[hash(probes[at] as number)] === 0) at += 2;
    return at;
  }
}
