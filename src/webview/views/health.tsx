import type { Health } from '../../core/analysis/types';
import { formatCount, formatTokens } from '../../core/format';
import { t } from '../host';
import { Bar, Card, type Stat, Stats } from '../parts/card';
import { type Column, Table } from '../parts/table';
import { percent } from '../words';

export function HealthCard({ health }: { health: Health }) {
  const { input, growth, cacheReadRatio, compactions, requestsPerCompaction } = health;
  const spread = (label: string, { median, p90 }: Health['growth']): Stat => ({
    label,
    value: formatTokens(median),
    detail: t('Median; one in ten is over {0}', formatTokens(p90)),
  });
  const stats: Stat[] = [
    spread(t('Input per request'), input),
    { label: t('Read from the cache'), value: percent(cacheReadRatio) || '–', detail: t('Of all input') },
    spread(t('Growth per request'), growth),
    {
      label: t('Compactions'),
      value: formatCount(compactions),
      detail: requestsPerCompaction ? t('One in {0} requests', formatCount(requestsPerCompaction)) : undefined,
    },
  ];
  const rows = input.buckets.map(({ below, requests }, index) => ({
    name:
      below === null
        ? t('{0} and over', formatTokens(input.buckets[index - 1]?.below ?? 0))
        : t('Under {0}', formatTokens(below)),
    requests,
  }));
  const columns: Column<(typeof rows)[number]>[] = [
    { heading: t('Input'), cell: ({ name }) => name, kind: 'short' },
    {
      heading: t('Share'),
      cell: ({ requests }) => <Bar share={requests / health.requests} label={percent(requests / health.requests)} />,
      kind: 'wide',
    },
    { heading: t('Requests'), cell: ({ requests }) => formatCount(requests) },
  ];
  return (
    <Card title={t('Health')}>
      <Stats stats={stats} />
      <details>
        <summary>{t('Requests by size')}</summary>
        <Table label={t('Requests by size')} columns={columns} rows={rows} />
      </details>
    </Card>
  );
}
