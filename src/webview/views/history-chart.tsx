import type { HistoryRow } from '../../core/dashboard/host-messages';
import { formatUsd } from '../../core/format';
import { dayOf, formatDay } from '../../core/history/periods';
import { Legend } from '../charts/legend';
import { SERIES } from '../charts/series';
import { t } from '../host';
import { cssPercent } from '../parts/card';
import { nameOf } from './history-table';
import { totalUsd } from './now-stats';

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

export function HistoryChart({ rows, by }: { rows: HistoryRow[]; by: 'day' | 'block' }) {
  const bars = barsOf(rows, by);
  const most = Math.max(...bars.map(({ row }) => row?.usd ?? 0));
  if (bars.length < 2 || !most) return null;
  const usdOf = ({ row }: Bar, key: string) => row?.usdByKind[key as keyof HistoryRow['usdByKind']] ?? 0;
  const series = SERIES.usd.filter(({ key }) => bars.some((bar) => usdOf(bar, key)));
  return (
    <div>
      <p class="muted small">{formatUsd(most)}</p>
      <div class="columns-chart" role="img" aria-label={t('A chart of the costs in the table below')}>
        {bars.map((bar) => (
          <div key={bar.name} title={`${bar.name} · ${bar.row ? totalUsd(bar.row) : formatUsd(0)}`}>
            {series.map(({ key }) => (
              <span key={key} style={{ height: cssPercent(usdOf(bar, key) / most), background: `var(--${key})` }} />
            ))}
          </div>
        ))}
      </div>
      <div class="row spread muted small">
        <span>{bars[0]?.name.slice(0, 10)}</span>
        <span>{bars.at(-1)?.name.slice(0, 10)}</span>
      </div>
      <Legend series={series} />
    </div>
  );
}
