import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../core/format';
import { t } from '../host';
import { Button } from './button';
import { Card } from './card';

export interface Column<Row> {
  heading: string;
  cell: (row: Row) => ComponentChildren;
  /** One `wide` column names the row and takes the spare room. One `key` figure stays beside it when rows fold. */
  kind?: 'wide' | 'short' | 'figure' | 'key';
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  total?: Row;
  /** Rows shown at first. */
  limit?: number;
  /** For rows that shift as new ones come, so that the focus stays with its row. */
  keyOf?: (row: Row) => string | number;
}

const MORE_ROWS = 100;

export function Table<Row>({ label, columns, rows, total, limit = 50, keyOf }: TableProps<Row>) {
  const [shown, setShown] = useState(limit);
  const draw = (row: Row) => (
    <tr key={keyOf?.(row)}>
      {columns.map(({ heading, cell, kind = 'figure' }) =>
        kind === 'wide' ? (
          <th key={heading} scope="row" class={kind}>
            {cell(row)}
          </th>
        ) : (
          <td key={heading} class={kind} data-label={heading}>
            {cell(row)}
          </td>
        ),
      )}
    </tr>
  );
  return (
    <div class="table">
      <table aria-label={label} class={columns.length > 4 ? 'folds-early' : columns.length > 3 ? 'folds-narrow' : ''}>
        <thead>
          <tr>
            {columns.map(({ heading, kind = 'figure' }) => (
              <th key={heading} scope="col" class={kind}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.slice(0, shown).map(draw)}</tbody>
        {total && <tfoot>{draw(total)}</tfoot>}
      </table>
      {rows.length > shown && (
        <Button
          look="link"
          label={t('Show more ({0} left)', formatCount(rows.length - shown))}
          onClick={() => setShown(shown + MORE_ROWS)}
        />
      )}
    </div>
  );
}

/** A card with only a table in it, under the table's label. */
export const TableCard = <Row,>({ note, ...table }: TableProps<Row> & { note?: string }) => (
  <Card title={table.label} note={note}>
    <Table {...table} />
  </Card>
);
