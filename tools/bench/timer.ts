export interface BenchRow {
  work: string;
  measured: string;
  reference?: string;
  target?: string;
  met?: boolean;
}

export interface Contender {
  /** Untimed, before each run. */
  before?: () => unknown;
  run: () => unknown;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each contender's median milliseconds. They take turns, after one untimed round, so that all meet the same load. */
export async function alternate<Name extends string>(contenders: Record<Name, Contender>, rounds = 7) {
  const entries = Object.entries<Contender>(contenders).map(([name, contender]) => ({
    name,
    contender,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { contender, times } of entries) {
      await contender.before?.();
      const start = performance.now();
      await contender.run();
      if (round) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export const formatTime = (milliseconds: number) =>
  milliseconds < 999.5 ? `${Number(milliseconds.toPrecision(3))} ms` : `${(milliseconds / 1000).toFixed(2)} s`;

/** Prints rows as a Markdown table. */
export function printRows(rows: BenchRow[]) {
  console.log('| Work | Measured | Reference | Target | Met |\n|---|---|---|---|---|');
  for (const { work, measured, reference = '', target = '', met } of rows) {
    console.log(`| ${[work, measured, reference, target, met === undefined ? '' : met ? 'yes' : 'no'].join(' | ')} |`);
  }
}
