import type { Composition, Weight } from '../../core/analysis/types';
import { describeGroup } from '../../core/analysis/words';
import { formatCount } from '../../core/format';
import { t } from '../host';
import { Clipped, FileLink, LineLink } from '../parts/links';
import { type Column, TableCard } from '../parts/table';
import { describeCarried, largestFirst, type Measure, nameOfItem } from './context-parts';

export const WEIGHT_COLUMNS: Column<Weight>[] = [
  { heading: t('Tokens'), cell: ({ tokens }) => formatCount(tokens), kind: 'key' },
  { heading: t('Carrying cost'), cell: describeCarried },
];

export function Heaviest({ composition, measure }: { composition: Composition; measure: Measure }) {
  const columns: Column<Composition['heaviest'][number]>[] = [
    {
      heading: t('Item'),
      cell: (item) => (item.path ? <FileLink path={item.path} /> : <Clipped text={nameOfItem(item, groupOf(item))} />),
      kind: 'wide',
    },
    { heading: t('From'), cell: (item) => <Clipped text={groupOf(item)} />, kind: 'short' },
    ...WEIGHT_COLUMNS,
    { heading: t('Times sent'), cell: ({ requests }) => formatCount(requests) },
    { heading: t('Line'), cell: ({ line }) => <LineLink line={line} /> },
  ];
  const rows = largestFirst(composition.heaviest, measure);
  return <TableCard label={t('Heaviest items')} columns={columns} rows={rows} limit={10} />;
}

const groupOf = ({ group, named }: Composition['heaviest'][number]) => describeGroup({ name: group, named }, t);

export function Files({ composition: { files }, measure }: { composition: Composition; measure: Measure }) {
  const columns: Column<(typeof files)[number]>[] = [
    { heading: t('File'), cell: ({ path }) => <FileLink path={path} />, kind: 'wide' },
    { heading: t('Items'), cell: ({ items }) => formatCount(items) },
    ...WEIGHT_COLUMNS,
  ];
  return <TableCard label={t('Heaviest files')} columns={columns} rows={largestFirst(files, measure)} limit={10} />;
}
