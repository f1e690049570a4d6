import { describeUsd } from '../core/cost/price-list';
import type { Addition, Report, Row } from '../core/files/report';
import { describeCut, describeOverflow, formatEstimate } from '../core/files/words';
import { formatCount, formatSignedUsd } from '../core/format';
import { oneLine } from '../core/text';
import { print, t } from './command';
import { table } from './table';

/** A longer list shows its largest files. */
const MAX_ROWS = 50;
const MAX_PATH = 90;

/** The end of a long path is the part that tells files apart. */
export const shortPath = (path: string): string => (path.length > MAX_PATH ? `…${path.slice(1 - MAX_PATH)}` : path);

const nameOf = ({ path, pages }: Row): string =>
  path === '-' ? 'standard input' : shortPath(pages ? `${path} (${pages} ${pages === 1 ? 'page' : 'pages'})` : path);

export function printEstimate({ modelName, hasSession, rows, total, overflow }: Report): void {
  const cellsOf = (name: string, addition: Addition): string[] => {
    const { upper, addUsd, perRequestUsd } = addition;
    const prices = [describeUsd(addUsd, t), perRequestUsd === null ? '' : formatSignedUsd(perRequestUsd)];
    return [name, formatEstimate(addition), formatCount(upper), ...(hasSession ? prices : [])];
  };
  const shown = rows.length > MAX_ROWS ? rows.toSorted((a, b) => b.tokens - a.tokens).slice(0, MAX_ROWS) : rows;
  const body = shown.map((row) => cellsOf(nameOf(row), row));
  if (rows.length !== 1) body.push(cellsOf(`Total, ${formatCount(rows.length)} files`, total));

  print(
    `${oneLine(modelName)} · ${hasSession ? "added to this folder's active conversation" : 'no active conversation, so no prices'}`,
  );
  print(table(['Path', 'Tokens', 'Upper bound', ...(hasSession ? ['To add', 'Each later request'] : [])], body));
  if (shown !== rows) print(`These are the ${MAX_ROWS} largest. --json lists all.`);
  for (const row of shown.filter(({ limits }) => limits.length)) {
    print(`${oneLine(nameOf(row), MAX_PATH)}: ${row.limits.map((cut) => describeCut(cut, t)).join(' ')}`);
  }
  if (overflow) print(describeOverflow(overflow, t));
}
