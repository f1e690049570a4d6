import Table from 'cli-table3';
import { oneLine } from '../core/text';

const MAX_CELL = 100;
/** The library's layout takes quadratic time in the number of rows. */
const BATCH_ROWS = 200;
const HEAD_LINES = 3;

/** A plain table whose cells are safe to print. Columns from `firstNumeric` on are aligned right. */
export function table(head: string[], rows: string[][], firstNumeric = 1): string {
  const colAligns = head.map((_, index) => (index < firstNumeric ? ('left' as const) : ('right' as const)));
  const batches: Table.Table[] = [];
  for (let start = 0; !start || start < rows.length; start += BATCH_ROWS) {
    const batch = new Table({ head, colAligns, colWidths: [], style: { head: [], border: [], compact: true } });
    for (const row of rows.slice(start, start + BATCH_ROWS)) batch.push(row.map((cell) => oneLine(cell, MAX_CELL)));
    batches.push(batch);
  }
  const drawn = batches.map(String);
  if (batches.length === 1) return drawn.join('');

  // Drawing has filled in each batch's own widths. At the widest of them, the batches join into one table.
  const widths = head.map((_, index) => Math.max(...batches.map(({ options }) => options.colWidths[index] ?? 0)));
  for (const { options } of batches) options.colWidths = widths;
  return batches
    .flatMap((batch, index) =>
      String(batch)
        .split('\n')
        .slice(index ? HEAD_LINES : 0, index < batches.length - 1 ? -1 : undefined),
    )
    .join('\n');
}
