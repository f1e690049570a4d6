import type { SubagentRow } from '../../core/dashboard/host-messages';
import { formatCount, formatTokens } from '../../core/format';
import { t, useReceived, useShow } from '../host';
import { Clipped, LineLink } from '../parts/links';
import { Awaiting, Empty } from '../parts/placeholder';
import { type Column, TableCard } from '../parts/table';
import { usd } from '../words';
import { describeWarmth } from './now-stats';

export function SubagentsView() {
  useShow({ view: 'subagents' });
  const rows = useReceived('subagents')?.rows;
  const at = useReceived('now')?.at ?? 0;
  if (!rows) return <Awaiting />;
  if (!rows.length) {
    return (
      <Empty title={t('No subagents')} text={t('When Claude starts one, its size, cost and cache appear here.')} />
    );
  }
  const columns: Column<SubagentRow>[] = [
    { heading: t('Subagent'), cell: ({ label }) => <Clipped text={label} />, kind: 'wide' },
    { heading: t('Model'), cell: ({ modelName = '' }) => <Clipped text={modelName} />, kind: 'short' },
    { heading: t('Context'), cell: ({ tokens }) => formatTokens(tokens) },
    { heading: t('Requests'), cell: ({ requests }) => formatCount(requests) },
    { heading: t('Cost'), cell: (row) => usd(row.usd), kind: 'key' },
    { heading: t('Cache'), cell: ({ cache }) => describeWarmth(cache, at) },
    { heading: t('To wake'), cell: ({ wakeUsd }) => usd(wakeUsd) },
    { heading: t('Line'), cell: ({ id, line }) => <LineLink line={line} agentId={id} /> },
  ];
  const note = t('Each subagent has its own cache. Waking a cold one writes its whole context again.');
  return <TableCard label={t('Subagents')} note={note} columns={columns} rows={rows} keyOf={({ id }) => id} />;
}
