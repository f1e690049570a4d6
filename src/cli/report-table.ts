import { formatCount, formatTokens, formatUsd } from '../core/format';
import type { History } from '../core/history/history';
import { formatMinute } from '../core/history/periods';
import type { Report, ReportRow } from '../core/history/report';
import type { SessionCost } from '../core/pricing/ledger';
import { oneLine } from '../core/text';
import { readTitle } from '../sessions/history/load';
import { table } from './table';

const FIGURES = ['Requests', 'Input', 'Output', 'Cache write', 'Cache read', 'Input-equiv.', 'Cost'];
const TITLE_LENGTH = 32;

function figuresOf(sum: SessionCost): string[] {
  const tokens = [sum.inputTokens, sum.outputTokens, sum.cacheWriteTokens, sum.cacheReadTokens].map(formatCount);
  const more = sum.unpricedRequests ? '+' : '';
  const priced =
    sum.usd === null
      ? ['unknown', 'unknown']
      : [formatTokens(sum.inputEquivalentTokens) + more, formatUsd(sum.usd) + more];
  return [formatCount(sum.requests), ...tokens, ...priced];
}

function labelsOf({ by }: Report, { sessions }: History): { head: string[]; of(row: ReportRow): string[] } {
  if (by !== 'session') {
    const head = { day: 'Day', project: 'Project', model: 'Model', block: '5 hours from' }[by];
    return { head: [head], of: (row) => [row.name ?? row.key] };
  }
  const byPath = new Map(sessions.map((session) => [session.path, session]));
  return {
    head: ['Session', 'Last active', 'About'],
    of({ key, lastAt, path = '', project = '' }) {
      const session = byPath.get(path);
      const about = (session && readTitle(session)) ?? project.split(/[\\/]/).at(-1) ?? '';
      return [key, lastAt ? formatMinute(lastAt) : 'unknown', oneLine(about, TITLE_LENGTH)];
    },
  };
}

function notesOn({ totals: { unpricedRequests, notItemisedUsd } }: Report): string[] {
  const requests = unpricedRequests === 1 ? '1 request' : `${formatCount(unpricedRequests)} requests`;
  return [
    unpricedRequests ? `The cost leaves out ${requests} whose model has no known price; see --by model.` : '',
    notItemisedUsd
      ? `Not itemised: ${formatUsd(notItemisedUsd)} more in Claude Code's own totals, for calls that no record shows.`
      : '',
  ].filter(Boolean);
}

export function reportTable(report: Report, history: History): string {
  const labels = labelsOf(report, history);
  const rows = report.rows.map((row) => [...labels.of(row), ...figuresOf(row)]);
  const total = [...labels.head.map((_, column) => (column ? '' : 'Total')), ...figuresOf(report.totals)];
  return [table([...labels.head, ...FIGURES], [...rows, total], labels.head.length), ...notesOn(report)].join('\n');
}
