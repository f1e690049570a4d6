import type { HistoryRow } from '../../core/dashboard/host-messages';
import type { HistoryQuery } from '../../core/dashboard/page-messages';
import { formatCount, formatUsd } from '../../core/format';
import { dayOf, formatDay } from '../../core/history/periods';
import { Legend } from '../charts/legend';
import { SERIES } from '../charts/series';
import { Columns } from '../charts/shares';
import { send, t, useReceived, useSaved, useShow } from '../host';
import { Card } from '../parts/card';
import { Choice } from '../parts/choice';
import { NoHistory, Scanning } from '../parts/placeholder';
import { HealthCard } from './health';
import { GROUPING_NAMES, HistoryTable, nameOf } from './history-table';
import { describeRequests, totalUsd } from './now-stats';

const CHART_COLUMNS = 60;

type Bar = { name: string; row?: HistoryRow };

/** Days without use keep their place, so that the axis is time. `rows` are the latest first. */
function barsOf(rows: HistoryRow[], by: 'day' | 'block'): Bar[] {
  const dated = rows.filter(({ period }) => period).slice(0, CHART_COLUMNS);
  if (by === 'block') return dated.map((row) => ({ name: nameOf(row, by), row })).reverse();
  const bars: Bar[] = [];
  const first = dated.at(-1)?.period?.start ?? Number.POSITIVE_INFINITY;
  for (
    let day = dated[0]?.period?.start ?? 0;
    day >= first && bars.length < CHART_COLUMNS;
    day = dayOf(day - 1).start
  ) {
    bars.unshift({ name: formatDay(day), row: dated.find(({ period }) => period?.start === day) });
  }
  return bars;
}

function CostChart({ bars }: { bars: Bar[] }) {
  const most = Math.max(...bars.map(({ row }) => row?.usd ?? 0));
  if (bars.length < 2 || !most) return null;
  const usdOf = ({ row }: Bar, key: string) => row?.usdByKind[key as keyof HistoryRow['usdByKind']] ?? 0;
  const series = SERIES.usd.filter(({ key }) => bars.some((bar) => usdOf(bar, key)));
  const columns = bars.map((bar) => ({
    title: `${bar.name} · ${bar.row ? totalUsd(bar.row) : formatUsd(0)}`,
    parts: series.map(({ key }) => ({ key, share: usdOf(bar, key) / most })),
  }));
  return (
    <div>
      <p class="muted small">{formatUsd(most)}</p>
      <Columns label={t('A chart of the costs in the table below')} columns={columns} />
      <div class="row spread muted small">
        <span>{bars[0]?.name.slice(0, 10)}</span>
        <span>{bars.at(-1)?.name.slice(0, 10)}</span>
      </div>
      <Legend series={series} />
    </div>
  );
}

export function HistoryView() {
  const [query, setQuery] = useSaved<HistoryQuery>('history', { by: 'day', days: 30 });
  const request = { view: 'history', ...query } as const;
  useShow(request);
  const message = useReceived('history');
  if (!message) return <Scanning request={request} />;
  const { rows, rowCount, totals, health, unreadable } = message;
  const { by, days } = message.query;
  if (!rows.length && !days && !query.days && !unreadable) return <NoHistory />;

  const periods = { 1: t('Today'), 7: t('Last 7 days'), 30: t('Last 30 days'), 0: t('All time') };
  const exportAs = (format: 'csv' | 'json') => (
    <button type="button" class="button" onClick={() => send({ type: 'export', format, ...query })}>
      {t('Export {0}', format.toUpperCase())}
    </button>
  );
  const total = (
    <p data-total>
      <strong>{totalUsd(totals)}</strong> <span class="muted">· {describeRequests(totals)}</span>
    </p>
  );
  const cut = t(
    'The first {0} of {1} rows. The total and the exports have them all.',
    formatCount(rows.length),
    formatCount(rowCount),
  );
  return (
    <>
      <div class="row spread">
        <Choice
          label={t('Group by')}
          names={GROUPING_NAMES}
          value={query.by}
          onChange={(next) => setQuery({ ...query, by: next })}
        />
        <div class="row">
          <select
            aria-label={t('Period')}
            value={query.days}
            onChange={({ currentTarget }) => setQuery({ ...query, days: Number(currentTarget.value) })}
          >
            {([1, 7, 30, 0] as const).map((length) => (
              <option key={length} value={length}>
                {periods[length]}
              </option>
            ))}
          </select>
          {exportAs('csv')}
          {exportAs('json')}
        </div>
      </div>
      {unreadable > 0 && (
        <p class="notice warning">
          {t('Files that could not be read, and are left out: {0}', formatCount(unreadable))}
        </p>
      )}
      <Card title={t('All projects on this machine')} aside={total} note={rowCount > rows.length ? cut : undefined}>
        {(by === 'day' || by === 'block') && <CostChart bars={barsOf(rows, by)} />}
        {rows.length ? (
          <HistoryTable {...{ by, rows, totals }} />
        ) : (
          <p class="muted">{t('No requests in this period.')}</p>
        )}
      </Card>
      {health.requests > 0 && <HealthCard health={health} />}
    </>
  );
}
