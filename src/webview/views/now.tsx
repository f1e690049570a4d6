import { type PriceListRow, priceListCells, priceListHeadings } from '../../core/cost/price-list';
import type { Range } from '../../core/dashboard/timeline-range';
import { formatCount } from '../../core/format';
import { TimelineChart } from '../charts/timeline-chart';
import { receive, t, useReceived, useShow } from '../host';
import { Button } from '../parts/button';
import { Card, Stats } from '../parts/card';
import { Awaiting, Loading, NoRequests } from '../parts/placeholder';
import { type Column, TableCard } from '../parts/table';
import { StandingAdvice } from './advice';
import { Gauge } from './gauge';
import { statsOf } from './now-stats';
import { PasteBox } from './paste';
import { useTimeline } from './timeline';

function PriceList({ rows }: { rows: PriceListRow[] }) {
  const columns = priceListHeadings(t).map(
    (heading, index): Column<string[]> => ({
      heading,
      cell: (cells) => cells[index],
      kind: index === 0 ? 'wide' : index === 1 ? 'key' : 'figure',
    }),
  );
  const isUnpriced = rows[0]?.usd === null;
  const unpriced = t("This model's price is not known. You can add it in the extension's settings.");
  const cells = rows.map((row) => priceListCells(row, t));
  return <TableCard label={t('Price list')} note={isUnpriced ? unpriced : undefined} columns={columns} rows={cells} />;
}

function Growth() {
  const { timeline, count, onZoom: zoomTimeline } = useTimeline();
  const range = { start: 0, end: count };
  const openTimeline = () => receive({ type: 'navigate', view: 'timeline' });
  // This chart always shows everything, so a zoom goes on in the timeline.
  function onZoom(chosen: Range) {
    zoomTimeline(chosen);
    openTimeline();
  }
  const link = <Button look="link" label={t('Open timeline')} onClick={openTimeline} />;
  return (
    <Card title={t('Context by request')} aside={link}>
      {timeline && count > 0 && (
        <TimelineChart {...{ timeline, range, onZoom }} plots={[{ stack: 'context', height: 204 }]} />
      )}
      {!count && (timeline ? <NoRequests /> : <Loading />)}
    </Card>
  );
}

export function NowView() {
  useShow({ view: 'now' });
  const message = useReceived('now');
  const burnRate = useReceived('burnRate')?.burnRate;
  if (!message?.now) return <Awaiting />;
  const { now, at } = message;
  if (!now.status.model) return <NoRequests />;
  return (
    <>
      <Gauge context={now.status.context} />
      <Stats stats={statsOf(now, burnRate, at)} />
      <StandingAdvice now={now} />
      <div class="columns">
        {now.complete ? <PriceList rows={now.status.priceList} /> : <Loading />}
        <Growth />
      </div>
      <PasteBox quote={now.paste} />
      {now.badLines > 0 && (
        <p class="muted small">{t('Transcript lines that could not be read: {0}', formatCount(now.badLines))}</p>
      )}
    </>
  );
}
