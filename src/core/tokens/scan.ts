import { CLASS_OF, CLASSES } from './characters';
import { follow, LINE_START, type Run } from './text-rules';

/** Each class has two columns: for a new character, and for a repeat of the one before. */
const COLUMNS = CLASSES.length * 2;

/** Compiles the rules into a table, whose cells hold the next run's row in the high bits and a feature in the low. */
function compile(): { table: Uint32Array; features: string[] } {
  const runs: Run[] = [LINE_START];
  const features: string[] = [];
  const cells: number[] = [];
  for (const run of runs) {
    for (let column = 0; column < COLUMNS; column++) {
      const [next, feature] = follow(run, CLASSES[column >> 1] ?? 'rare', column % 2 === 1);
      const row = runs.findIndex((known) => known[0] === next[0] && known[1] === next[1]);
      const index = features.indexOf(feature);
      cells.push(
        (((row < 0 ? runs.push(next) - 1 : row) * COLUMNS) << 8) | (index < 0 ? features.push(feature) - 1 : index),
      );
    }
  }
  return { table: Uint32Array.from(cells), features };
}

const { table, features } = compile();
const counts = features.map(() => 0);

export const TEXT_FEATURES: readonly string[] = features;

/**
 * How often each of `TEXT_FEATURES` occurs: a character for each count, and after those one for each count's high bits
 * where a text is long. A conversation holds thousands, and lists would be five times as slow to collect and to save.
 */
export type FeatureCounts = string;

const HIGH = 2 ** 16;

export const countAt = (packed: FeatureCounts, feature: number): number =>
  packed.charCodeAt(feature) +
  (packed.length > features.length ? packed.charCodeAt(features.length + feature) * HIGH : 0);

/** One pass, with one table look-up a character. */
export function scan(text: string): FeatureCounts {
  counts.fill(0);
  tally(text, CLASS_OF, table, counts);
  const low = String.fromCharCode(...counts);
  return text.length < HIGH ? low : low + String.fromCharCode(...counts.map((count) => count / HIGH));
}

/** The tables are arguments because a module's variables would be fetched again for each character. */
function tally(text: string, classOf: Uint8Array, cells: Uint32Array, into: number[]): void {
  const { length } = text;
  let row = 0;
  let previous = -1;
  for (let index = 0; index < length; index++) {
    const unit = text.charCodeAt(index);
    const cell = cells[row + ((classOf[unit] as number) * 2 + Number(unit === previous))] as number;
    (into[cell & 0xff] as number)++;
    row = cell >>> 8;
    previous = unit;
  }
}
