const STRIDE = 8;
/** Wherever a run of this many bytes lies, one four-byte probe falls wholly inside it. */
const NEEDLE_BYTES = STRIDE + 3;

const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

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

/**
 * The hot loop: from `first`, every second probe, four a turn. The last few are all given as suspects.
 * It spells `hash` out, because a bundle's functions and constants are variables that each use must check.
 */
function nextSuspect(probes: Int32Array, suspects: Uint8Array, first: number): number {
  let at = first | 0;
  for (const last = (probes.length - 6) | 0; at < last; at = (at + 8) | 0) {
    const a = suspects[Math.imul(probes[at] as number, 0x9e3779b1) >>> 16] as number;
    const b = suspects[Math.imul(probes[(at + 2) | 0] as number, 0x9e3779b1) >>> 16] as number;
    const c = suspects[Math.imul(probes[(at + 4) | 0] as number, 0x9e3779b1) >>> 16] as number;
    const d = suspects[Math.imul(probes[(at + 6) | 0] as number, 0x9e3779b1) >>> 16] as number;
    if ((a | b | c | d) !== 0) return at + 2 * (Math.clz32((a << 3) | (b << 2) | (c << 1) | d) - 28);
  }
  return at;
}

function needleAround(view: DataView, at: number, start: number, candidates: Candidate[]): number {
  for (let index = 0; index < candidates.length; index++) {
    const { back, head, middle, tail } = candidates[index] as Candidate;
    const from = at - back;
    if (from < start || from + NEEDLE_BYTES > view.byteLength || view.getInt32(from, true) !== head) continue;
    if (view.getInt32(from + 4, true) === middle && view.getInt32(from + 7, true) === tail) return from;
  }
  return -1;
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
        const probe = view.getInt32(back, IS_LITTLE_ENDIAN);
        const known = this.candidates.get(probe) ?? [];
        known.push({ back, head, middle, tail });
        this.candidates.set(probe, known);
        this.suspects[hash(probe)] = 1;
      }
    }
  }

  /** Where each line's first word begins. `onWord` gives the end of that line. `bytes` starts at a multiple of four. */
  search(bytes: Buffer, from: number, onWord: (at: number) => number): void {
    const { suspects, candidates } = this;
    const probes = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let start = from;
    for (let at = (start + 3) >> 2; ; ) {
      at = nextSuspect(probes, suspects, at);
      if (at >= probes.length) return;
      const known = candidates.get(probes[at] as number);
      const found = known ? needleAround(view, at * 4, start, known) : -1;
      if (found >= 0) start = onWord(found);
      at = found >= 0 ? (start + 3) >> 2 : at + 2;
    }
  }
}
