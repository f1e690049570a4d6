import { useEffect } from 'preact/hooks';
import type { Breakdown, ThreadMiss } from '../../core/analysis/types';
import { describeCostKind, describeSource } from '../../core/analysis/words';
import { describeMissReason } from '../../core/cost/miss-words';
import { formatCount, formatTokens, formatUsd } from '../../core/format';
import type { Totals } from '../../core/pricing/tally';
import { oneLine } from '../../core/text';
import { SeriesName } from '../charts/legend';
import { Shares } from '../charts/shares';
import { receive, t, useReceived, useShow } from '../host';
import { Card } from '../parts/card';
import { Clipped, LineLink } from '../parts/links';
import { Awaiting, NoRequests } from '../parts/placeholder';
import { type Column, Table, TableCard } from '../parts/table';
import { percent, usd, when } from '../words';
import { describeRequests, totalUsd } from './now-stats';

export const Total = ({ totals }: { totals: Totals }) => (
  <p data-total>
    <strong>{totalUsd(totals)}</strong> <span class="muted">· {describeRequests(totals)}</span>
  </p>
);

function ByKind({ breakdown: { byKind, total } }: { breakdown: Breakdown }) {
  const rows = byKind
    .filter((row) => row.tokens || row.usd)
    .map((row) => ({ ...row, key: row.kind, name: describeCostKind(row.kind, t) }));
  const columns: Column<(typeof rows)[number]>[] = [
    { heading: t('Kind'), cell: ({ key, name }) => <SeriesName colour={key} name={name} />, kind: 'wide' },
    { heading: t('Tokens'), cell: ({ tokens }) => formatCount(tokens) },
    { heading: t('Share of tokens'), cell: ({ tokenShare }) => percent(tokenShare) },
    { heading: t('Cost'), cell: (row) => usd(row.usd), kind: 'key' },
    { heading: t('Share of cost'), cell: ({ usdShare }) => percent(usdShare) },
  ];
  const notes = [
    t('Dollars are list prices. The total equals {0} plain input tokens.', formatTokens(total.inputEquivalentTokens)),
    total.notItemisedUsd > 0 &&
      t("Claude Code's own total has {0} more that no record itemises.", formatUsd(total.notItemisedUsd)),
  ];
  return (
    <Card
      title={t('Where the money went')}
      aside={<Total totals={total} />}
      note={total.usd === null ? undefined : notes.filter(Boolean).join(' ')}
    >
      <Shares label={t('Share of tokens')} parts={rows.map((row) => ({ ...row, share: row.tokenShare }))} />
      {total.usd !== null && (
        <Shares label={t('Share of cost')} parts={rows.map((row) => ({ ...row, share: row.usdShare ?? 0 }))} />
      )}
      <Table label={t('Cost by kind of token')} columns={columns} rows={rows} />
    </Card>
  );
}

interface SplitProps {
  title: string;
  heading: string;
  rows: (Totals & { name: string; usdShare: number | null })[];
}

function Split({ title, heading, rows }: SplitProps) {
  const columns: Column<SplitProps['rows'][number]>[] = [
    { heading, cell: ({ name }) => <Clipped text={name} />, kind: 'wide' },
    { heading: t('Requests'), cell: ({ requests }) => formatCount(requests) },
    { heading: t('Cost'), cell: totalUsd, kind: 'key' },
    { heading: t('Share'), cell: ({ usdShare }) => percent(usdShare) },
  ];
  return <TableCard label={title} columns={columns} rows={rows} />;
}

function Misses({ misses, missCount }: { misses: ThreadMiss[]; missCount: number }) {
  const navigate = useReceived('navigate');
  useEffect(() => {
    if (navigate?.view !== 'misses') return;
    document.getElementById('misses')?.scrollIntoView({ block: 'nearest' });
    receive({ type: 'navigate', view: 'cost' });
  }, [navigate]);
  const reasonOf = (miss: ThreadMiss) => oneLine(describeMissReason(miss, t), 200);
  const columns: Column<ThreadMiss>[] = [
    { heading: t('Time'), cell: ({ time }) => when(time), kind: 'short' },
    {
      heading: t('Cause'),
      cell: (miss) => (miss.agentId ? t('{0}, in a subagent', reasonOf(miss)) : reasonOf(miss)),
      kind: 'wide',
    },
    { heading: t('Tokens rewritten'), cell: ({ tokens }) => formatCount(tokens) },
    { heading: t('Extra cost'), cell: ({ extraUsd }) => usd(extraUsd), kind: 'key' },
    { heading: t('Line'), cell: ({ line, agentId }) => <LineLink line={line} agentId={agentId} /> },
  ];
  const cut = t('The latest {0} of {1}.', formatCount(misses.length), formatCount(missCount));
  return (
    <Card id="misses" title={t('Cache misses')} note={missCount > misses.length ? cut : undefined}>
      {misses.length ? (
        <Table label={t('Cache misses')} columns={columns} rows={misses} />
      ) : (
        <p class="muted">{t('No cache misses.')}</p>
      )}
    </Card>
  );
}

export function CostView() {
  useShow({ view: 'cost' });
  const message = useReceived('cost');
  if (!message) return <Awaiting />;
  const { breakdown } = message;
  if (!breakdown.total.requests) return <NoRequests />;
  return (
    <>
      <ByKind breakdown={breakdown} />
      <div class="columns">
        <Split
          title={t('By model')}
          heading={t('Model')}
          rows={breakdown.byModel.map((row) => ({ ...row, name: oneLine(row.model) }))}
        />
        <Split
          title={t('Main conversation and subagents')}
          heading={t('Part')}
          rows={breakdown.bySource.map((row) => ({ ...row, name: describeSource(row.source, t) }))}
        />
      </div>
      <Misses {...message} />
    </>
  );
}
