/** Scripts and signs beyond ASCII, each with its ranges of UTF-16 units. Later entries win. */
const WIDE_RANGES = {
  rare: [[0x80, 0xffff]],
  symbol: [
    [0xa0, 0xbf],
    [0x2070, 0x2bff],
    [0xfe00, 0xfe0f],
  ],
  accent: [
    [0xc0, 0x36f],
    [0x1e00, 0x1eff],
  ],
  alphabet: [
    [0x370, 0x8ff],
    [0x10a0, 0x10ff],
  ],
  cyrillic: [[0x400, 0x52f]],
  indic: [[0x900, 0xeff]],
  typography: [
    [0xa0, 0xa0],
    [0x2000, 0x206f],
  ],
  arrow: [[0x2192, 0x2192]],
  box: [[0x2500, 0x25ff]],
  cjk: [
    [0x2e80, 0x9fff],
    [0xf900, 0xfaff],
    [0xff00, 0xffef],
  ],
  hangul: [
    [0x1100, 0x11ff],
    [0x3130, 0x318f],
    [0xac00, 0xd7af],
  ],
  emoji: [[0xd800, 0xdfff]],
} as const;

const ASCII_RANGES = {
  control: [[0, 0x7f]],
  sign: [[0x21, 0x7e]],
  joiner: [
    [0x2d, 0x2f],
    [0x5f, 0x5f],
  ],
  lower: [[0x61, 0x7a]],
  upper: [[0x41, 0x5a]],
  digit: [[0x30, 0x39]],
  space: [[0x20, 0x20]],
  tab: [[0x09, 0x09]],
  newline: [
    [0x0a, 0x0a],
    [0x0d, 0x0d],
  ],
} as const;

const RANGES = { ...ASCII_RANGES, ...WIDE_RANGES };

export type CharacterClass = keyof typeof RANGES;

export const CLASSES = Object.keys(RANGES) as CharacterClass[];

/** The index in `CLASSES` of every UTF-16 unit. */
export const CLASS_OF = new Uint8Array(0x10000);
for (const [index, name] of CLASSES.entries()) {
  for (const [first, last] of RANGES[name]) CLASS_OF.fill(index, first, last + 1);
}
