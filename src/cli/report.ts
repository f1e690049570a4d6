import { parseArgs } from 'node:util';
import { exportable } from '../core/history/export';
import { GROUPINGS } from '../core/history/groupings';
import { ALL_TIME, type Period, parseDay } from '../core/history/periods';
import { reportOf } from '../core/history/report';
import { loadHistory } from '../sessions/history/load';
import { configFolder, loadModels, print } from './command';
import { jsonAs, type ReportJson } from './json';
import { withProgress } from './progress';

const OPTIONS = {
  by: { type: 'string', default: 'day' },
  since: { type: 'string' },
  until: { type: 'string' },
  csv: { type: 'boolean' },
  json: { type: 'boolean' },
} as const;

function dayFor(option: string, text: string | undefined): Period {
  const day = text === undefined ? ALL_TIME : parseDay(text);
  if (!day) throw new Error(`--${option} takes a date such as 2027-01-04, not '${text}'`);
  return day;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const by = GROUPINGS.find((grouping) => grouping === values.by);
  if (!by) throw new Error(`--by takes ${GROUPINGS.join(', ')}, not '${values.by}'`);
  if (values.csv && values.json) throw new Error('give --csv or --json, not both');
  const period = { start: dayFor('since', values.since).start, end: dayFor('until', values.until).end };
  if (period.start >= period.end) throw new Error(`--since ${values.since} is after --until ${values.until}`);

  const models = loadModels();
  const history = await withProgress((options) => loadHistory(configFolder(), options));
  const report = reportOf(history, { by, period, models });
  if (values.json) print(jsonAs<ReportJson>()(exportable(report)));
  else if (values.csv) print((await import('../core/history/csv')).reportCsv(report).trimEnd());
  else if (report.rows.length) print((await import('./report-table')).reportTable(report, history));
  else print(history.entries.length ? 'No requests on these days.' : `No requests found under ${configFolder()}.`);

  const [first, ...others] = history.unreadable;
  if (first)
    throw new Error(
      `the totals leave out what cannot be read: ${first}${others.length ? ` and ${others.length} more` : ''}`,
    );
}
