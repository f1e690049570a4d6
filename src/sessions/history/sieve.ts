const STRIDE = 8;
/** Wherever a run of this many bytes lies, one four-byte probe falls wholly inside it. */
const NEEDLE_BYTES = STRIDE + 3;

/** A needle as three overlapping probes, and how far before the probe that found it it starts. */
type Candidate = { back: number; head: number; middle: number; tail: number };

/** A quote in a word is the edge of a JSON string. Any other character may be written as an escape. */
function spellingsOf(character: string): string[] {
  const code = character.charCodeAt(0).toString(16).padStart(4, '0');
  return character === '"' ? [character] : [...new Set([character, `\\u${code}`, `\\u${code.toUpperCase()}`])];
}

/** The first bytes of every spelling of a word. */
function needlesOf(word: string, opening = ''): string[] {
  if (opening.length >= NEEDLE_BYTES) return [opening.slice(0, NEEDLE_BYTES)];
  return spellingsOf(word.charAt(0)).flatMap((spelling) => needlesOf(word.slice(1), opening + spelling));
}

const hash = (probe: number): number => Math.imul(probe, 0x9e3779b1) >>> 16;

/** The hot loop. It spells `hash` out, because a bundle's functions and constants are variables to be checked. */
function nextSuspect(view: DataView, suspects: Uint8Array, start: number, last: number): number {
  let at = start;
  for (; at + 24 <= last; at += 32) {
    const a = suspects[Math.imul(view.getInt32(at, true), 0x9e3779b1) >>> 16] as number;
    const b = suspects[Math.imul(view.getInt32(at + 8, true), 0x9e3779b1) >>> 16] as number;
    const c = suspects[Math.imul(view.getInt32(at + 16, true), 0x9e3779b1) >>> 16] as number;
    const d = suspects[Math.imul(view.getInt32(at + 24, true), 0x9e3779b1) >>> 16] as number;
    if ((a | b | c | d) !== 0) return at + 8 * (Math.clz32((a << 3) | (b << 2) | (c << 1) | d) - 28);
  }
  return at;
}

/**
 * Finds words in JSON bytes, however they are spelled, while looking at only four bytes in every eight.
 * That is faster than one `indexOf`, which would also miss `"\u0075sage"`. It never misses a word, but it may stop at
 * text that only begins like one.
 */
export class Sieve {
  private readonly suspects = new Uint8Array(2 ** 16);
  private readonly candidates = new Map<number, Candidate[]>();

  /** Each word is ASCII, and at least 11 characters long. */
  constructor(words: string[]) {
    const view = new DataView(new ArrayBuffer(NEEDLE_BYTES));
    const bytes = Buffer.from(view.buffer);
    for (const needle of new Set(words.flatMap((word) => needlesOf(word)))) {
      bytes.write(needle, 'latin1');
      const [head, middle, tail] = [view.getInt32(0, true), view.getInt32(4, true), view.getInt32(7, true)];
      for (let back = 0; back < STRIDE; back++) {
        const probe = view.getInt32(back, true);
        const known = this.candidates.get(probe) ?? [];
        known.push({ back, head, middle, tail });
        this.candidates.set(probe, known);
        this.suspects[hash(probe)] = 1;
      }
    }
  }

  /** Where the first word at or after `start` begins, or -1. */
  find(view: DataView, start: number): number {
    const { suspects } = this;
    const end = view.byteLength;
    for (let at = start; ; at += STRIDE) {
      at = nextSuspect(view, suspects, at, end - 4);
      if (at > end - 4) return -1;
      const candidates = this.candidates.get(view.getInt32(at, true));
      if (!candidates) continue;
      for (let index = 0; index < candidates.length; index++) {
        const { back, head, middle, tail } = candidates[index] as Candidate;
        const from = at - back;
        if (from < start || from + NEEDLE_BYTES > end || view.getInt32(from, true) !== head) continue;
        if (view.getInt32(from + 4, true) === middle && view.getInt32(from + 7, true) === tail) return from;
      }
    }
  }
}
