import type { HistoryQuery } from '../../core/dashboard/page-messages';
import { formatCount } from '../../core/format';
import { send, t, useReceived, useSaved, useShow } from '../host';
import { Button } from '../parts/button';
import { Card } from '../parts/card';
import { NoHistory, Scanning } from '../parts/placeholder';
import { ToggleGroup } from '../parts/toggle-group';
import { Total } from './cost';
import { HealthCard } from './health';
import { HistoryChart } from './history-chart';
import { GROUPING_NAMES, HistoryTable } from './history-table';

export function HistoryView() {
  const [query, setQuery] = useSaved<HistoryQuery>('history', { by: 'day', days: 30 });
  const request = { view: 'history', ...query } as const;
  useShow(request);
  const message = useReceived('history');
  if (!message) return <Scanning request={request} />;
  const { by, rows, rowCount, totals, health, unreadable } = message;
  if (message.isEmpty) return <NoHistory />;

  const periods = { 1: t('Today'), 7: t('Last 7 days'), 30: t('Last 30 days'), 0: t('All time') };
  const exportAs = (format: 'csv' | 'json') => (
    <Button label={t('Export {0}', format.toUpperCase())} onClick={() => send({ type: 'export', format, ...query })} />
  );
  const cut = t(
    'The first {0} of {1} rows. The total and the exports have them all.',
    formatCount(rows.length),
    formatCount(rowCount),
  );
  return (
    <>
      <div class="row spread">
        <h2>{t('All projects on this machine')}</h2>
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
      {health.requests > 0 && <HealthCard health={health} />}
      <Card title={t('Cost')} aside={<Total totals={totals} />} note={rowCount > rows.length ? cut : undefined}>
        <ToggleGroup
          label={t('Group by')}
          names={GROUPING_NAMES}
          value={query.by}
          onChange={(next) => setQuery({ ...query, by: next })}
        />
        {(by === 'day' || by === 'block') && <HistoryChart rows={rows} by={by} />}
        {rows.length ? (
          <HistoryTable {...{ by, rows, totals }} />
        ) : (
          <p class="muted">{t('No requests in this period.')}</p>
        )}
      </Card>
    </>
  );
}
