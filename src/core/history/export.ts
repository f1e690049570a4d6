import type { Report, ReportRow } from './report';

const iso = (time: number | undefined): string | null => (time ? new Date(time).toISOString() : null);

/** A row for scripts: named after its grouping as well, and with times in ISO 8601. */
function exported(by: Report['by'], { key, period, firstAt, lastAt, ...rest }: ReportRow) {
  const bounds = by === 'block' ? { start: iso(period?.start), end: iso(period?.end) } : {};
  return { key, [by]: key, ...bounds, ...rest, firstAt: iso(firstAt), lastAt: iso(lastAt) };
}

export const exportable = ({ by, totals, rows }: Report) => ({
  by,
  totals,
  rows: rows.map((row) => exported(by, row)),
});

export const reportJson = (report: Report): string => `${JSON.stringify(exportable(report), null, 2)}\n`;
