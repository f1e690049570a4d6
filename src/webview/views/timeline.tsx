import { useState } from 'preact/hooks';
import {
  type PackedTimeline,
  requestAt,
  requestCountOf,
  type TimelineRequest,
} from '../../core/dashboard/timeline-patch';
import { fitRange, type Range, zoomRange } from '../../core/dashboard/timeline-range';
import { formatCount } from '../../core/format';
import { describeMarks } from '../charts/request-tip';
import { TimelineChart } from '../charts/timeline-chart';
import { t, useKeptForConversation, useReceived, useShow } from '../host';
import { Button } from '../parts/button';
import { Card } from '../parts/card';
import { Clipped, LineLink } from '../parts/links';
import { Awaiting, NoRequests } from '../parts/placeholder';
import { type Column, Table } from '../parts/table';
import { usd, when } from '../words';

const PAGE_ROWS = 25;

/** The timeline and its zoom. Until the user zooms in, the range grows with the conversation. */
export function useTimeline() {
  const timeline = useReceived('packed');
  const count = timeline ? requestCountOf(timeline) : 0;
  const [zoom, setZoom] = useKeptForConversation<Range | undefined>('zoom', undefined);
  const range = zoom ? fitRange(zoom, count) : { start: 0, end: count };
  const onZoom = (chosen: Range) => setZoom(chosen.end - chosen.start < count ? chosen : undefined);
  return { timeline, count, range, onZoom };
}

/** The requests in the charts' range, latest first. */
function RequestTable({ timeline, range }: { timeline: PackedTimeline; range: Range }) {
  const [wanted, setPage] = useState(0);
  const lastPage = Math.ceil((range.end - range.start) / PAGE_ROWS) - 1;
  const page = Math.min(wanted, lastPage);
  const top = range.end - page * PAGE_ROWS;
  const rows = Array.from({ length: Math.min(PAGE_ROWS, top - range.start) }, (_, row) =>
    requestAt(timeline, top - 1 - row),
  );
  const columns: Column<TimelineRequest>[] = [
    { heading: t('Request'), cell: ({ index }) => formatCount(index + 1), kind: 'short' },
    { heading: t('Time'), cell: ({ time }) => when(time), kind: 'short' },
    {
      heading: t('Tools and prompt'),
      cell: ({ marks, tools, prompt }) => (
        <Clipped text={[...describeMarks(marks), tools, prompt].filter(Boolean).join(' · ')} />
      ),
      kind: 'wide',
    },
    { heading: t('Context'), cell: ({ tokens }) => formatCount(tokens) },
    { heading: t('Cost'), cell: (request) => usd(request.usd), kind: 'key' },
    { heading: t('Line'), cell: ({ line }) => <LineLink line={line} /> },
  ];
  const pager = lastPage > 0 && (
    <div class="row">
      <Button label={t('Newer')} disabled={page === 0} onClick={() => setPage(page - 1)} />
      <Button label={t('Older')} disabled={page === lastPage} onClick={() => setPage(page + 1)} />
    </div>
  );
  return (
    <Card title={t('Requests {0} to {1}', formatCount(top - rows.length + 1), formatCount(top))} aside={pager}>
      <Table label={t('Requests')} columns={columns} rows={rows} keyOf={({ index }) => index} />
    </Card>
  );
}

export function TimelineView() {
  useShow({ view: 'timeline' });
  const { timeline, count, range, onZoom } = useTimeline();
  if (!timeline) return <Awaiting />;
  if (!count) return <NoRequests />;

  const length = range.end - range.start;
  const zoomed = (factor: number) => zoomRange(range, factor, (range.start + range.end - 1) / 2, count);
  const closer = zoomed(0.5);
  const controls = (
    <div class="row">
      <Button label={t('Zoom in')} disabled={closer.end - closer.start === length} onClick={() => onZoom(closer)} />
      <Button label={t('Zoom out')} disabled={length === count} onClick={() => onZoom(zoomed(2))} />
      <Button label={t('Show all')} disabled={length === count} onClick={() => onZoom({ start: 0, end: count })} />
    </div>
  );
  return (
    <>
      <Card
        title={t('Context by request')}
        aside={controls}
        note={t('Drag to zoom. Click a request to open its line of the transcript.')}
      >
        <TimelineChart
          {...{ timeline, range, onZoom }}
          plots={[
            { stack: 'context', height: 250 },
            { stack: 'usd', height: 150, title: t('Cost of each request') },
          ]}
        />
      </Card>
      <RequestTable timeline={timeline} range={range} />
    </>
  );
}
