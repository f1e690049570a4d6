import { stringify } from 'csv-stringify/sync';
import { oneLine } from '../text';
import { exportable } from './export';
import type { Report } from './report';

const LONGEST_PATH = 4096;
const DETAILS: Partial<Record<Report['by'], string[]>> = { session: ['project', 'path'], block: ['start', 'end'] };
const FIGURES = [
  'requests',
  'inputTokens',
  'outputTokens',
  'cacheWriteTokens',
  'cacheReadTokens',
  'usd',
  'unpricedRequests',
  'inputEquivalentTokens',
  'notItemisedUsd',
  'firstAt',
  'lastAt',
];

/** One line a row and no line of totals, so that a column sums to the total. An unknown price is an empty cell. */
export const reportCsv = (report: Report): string =>
  stringify(exportable(report).rows, {
    header: true,
    columns: [report.by, ...(DETAILS[report.by] ?? []), ...FIGURES],
    escape_formulas: true,
    cast: { string: (text) => oneLine(text, LONGEST_PATH) },
  });
