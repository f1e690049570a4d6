import widthOf from 'fast-string-width';
import { oneLine } from '../core/text';

const MAX_CELL = 100;

/** A plain table whose cells are safe to print. Columns from `firstNumeric` on are aligned right. */
export function table(head: string[], rows: string[][], firstNumeric = 1): string {
  const lines = [head, ...rows].map((row) => head.map((_, column) => oneLine(row[column] ?? '', MAX_CELL)));
  const widths = head.map((_, column) => lines.reduce((most, line) => Math.max(most, widthOf(line[column] ?? '')), 0));
  const padded = (cell: string, column: number) => {
    const padding = ' '.repeat((widths[column] ?? 0) - widthOf(cell));
    return column < firstNumeric ? cell + padding : padding + cell;
  };
  const [heading, ...body] = lines.map((line) => `│ ${line.map(padded).join(' │ ')} │`);
  const rule = (left: string, joint: string, right: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(joint) + right;
  return [rule('┌', '┬', '┐'), heading, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n');
}
