import type { HistoryRow } from '../../core/dashboard/host-messages';
import { formatCount, formatTokens } from '../../core/format';
import type { Grouping } from '../../core/history/groupings';
import type { Totals } from '../../core/pricing/tally';
import { oneLine } from '../../core/text';
import { receive, send, t } from '../host';
import { Clipped } from '../parts/links';
import { type Column, Table } from '../parts/table';
import { describeBlock, pathEnd, when, wholePath } from '../words';
import { useBlock } from './explain';
import { totalUsd } from './now-stats';

export const GROUPING_NAMES: Record<Grouping, string> = {
  day: t('Day'),
  block: t('5-hour block'),
  project: t('Project'),
  model: t('Model'),
  session: t('Conversation'),
};

export function nameOf({ key, period, name, title, project }: HistoryRow, by: Grouping): string {
  if (by === 'session') return title ?? `${pathEnd(project ?? '')} · ${oneLine(key.slice(0, 8))}`;
  if (by === 'project') return pathEnd(key, 2);
  if (by === 'model') return oneLine(name ?? key);
  return period ? (by === 'block' ? describeBlock(period) : key) : t('No date');
}

export function HistoryTable({ by, rows, totals }: { by: Grouping; rows: HistoryRow[]; totals: Totals }) {
  const [, setBlock] = useBlock();
  function actionOf({ path, period }: HistoryRow): (() => void) | undefined {
    if (path) return () => send({ type: 'openConversation', path });
    if (by !== 'block' || !period) return undefined;
    return () => {
      setBlock(period.start);
      receive({ type: 'navigate', view: 'explain' });
    };
  }
  function nameCell(row: HistoryRow | Totals) {
    if (!('key' in row)) return t('Total');
    const [name, action] = [nameOf(row, by), actionOf(row)];
    const title = by === 'project' ? wholePath(row.key) : row.project ? `${name}\n${wholePath(row.project)}` : name;
    return action ? (
      <button type="button" class="link clip" title={title} onClick={action}>
        {name}
      </button>
    ) : (
      <Clipped text={name} title={title} />
    );
  }
  const tokens = (heading: string, key: Extract<keyof Totals, `${string}Tokens`>): Column<Totals> => ({
    heading,
    cell: (row) => formatTokens(row[key]),
  });
  const lastUsed: Column<HistoryRow | Totals> = {
    heading: t('Last request'),
    cell: (row) => ('lastAt' in row ? when(row.lastAt) : ''),
    kind: 'short',
  };
  const columns: Column<HistoryRow | Totals>[] = [
    { heading: GROUPING_NAMES[by], cell: nameCell, kind: 'wide' },
    ...(by === 'session' ? [lastUsed] : []),
    { heading: t('Requests'), cell: ({ requests }) => formatCount(requests) },
    tokens(t('Input'), 'inputTokens'),
    tokens(t('Output'), 'outputTokens'),
    tokens(t('Cache write'), 'cacheWriteTokens'),
    tokens(t('Cache read'), 'cacheReadTokens'),
    { heading: t('Cost'), cell: totalUsd, kind: 'key' },
  ];
  return <Table key={by} label={t('History')} columns={columns} rows={rows} total={totals} limit={15} />;
}
