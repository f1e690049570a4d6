import Table from 'cli-table3';
import { oneLine } from '../core/text';

const MAX_CELL = 100;

/** A plain table whose cells are safe to print. Columns from `firstNumeric` on are aligned right. */
export function table(head: string[], rows: string[][], firstNumeric = 1): string {
  const drawn = new Table({
    head,
    colAligns: head.map((_, index) => (index < firstNumeric ? 'left' : 'right')),
    style: { head: [], border: [], compact: true },
  });
  for (const row of rows) drawn.push(row.map((cell) => oneLine(cell, MAX_CELL)));
  return drawn.toString();
}
