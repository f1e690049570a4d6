import { useState } from 'preact/hooks';
import { type PackedTimeline, requestAt, requestCountOf, type Stack } from '../../core/dashboard/timeline-patch';
import { fitRange, type Range, revealIn, zoomRange } from '../../core/dashboard/timeline-range';
import { send, t } from '../host';
import { useWidth } from './hooks';
import { Plot, positionOf } from './plot';
import { describeRequest, RequestTip } from './request-tip';
import { TimelineLegend } from './timeline-legend';

const TIP_WIDTH = 290;
const TIP_GAP = 14;

interface TimelineChartProps {
  timeline: PackedTimeline;
  /** The charts from top to bottom, each with its height. They share one axis. */
  plots: { stack: Stack; height: number; title?: string }[];
  range: Range;
  onZoom: (range: Range) => void;
}

/** To the keyboard and a screen reader, the charts are one slider over the requests. */
export function TimelineChart({ timeline, plots, range, onZoom }: TimelineChartProps) {
  const [ref, width] = useWidth();
  const [pointed, setPointed] = useState<{ index: number; stack: Stack }>();
  const count = requestCountOf(timeline);
  const cursor = pointed && pointed.index >= range.start && pointed.index < range.end ? pointed : undefined;
  const request = requestAt(timeline, cursor?.index ?? range.end - 1);
  const open = (index: number) => send({ type: 'openLine', line: requestAt(timeline, index).line });

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(count - 1, wanted));
    setPointed({ index, stack: 'context' });
    if (index < range.start || index >= range.end) onZoom(revealIn(range, index));
  }

  function onKeyDown(event: KeyboardEvent) {
    const { index } = request;
    const page = Math.ceil((range.end - range.start) / 10);
    const zoom = (factor: number) => () => onZoom(zoomRange(range, factor, index, count));
    const actions: Record<string, () => void> = {
      ArrowLeft: () => moveTo(index - 1),
      ArrowRight: () => moveTo(index + 1),
      PageUp: () => moveTo(index - page),
      PageDown: () => moveTo(index + page),
      Home: () => moveTo(0),
      End: () => moveTo(count),
      '+': zoom(0.5),
      '=': zoom(0.5),
      '-': zoom(2),
      Enter: () => open(index),
      Escape: () => setPointed(undefined),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const x = positionOf(request.index, range, width);
  const left = x + TIP_GAP + TIP_WIDTH > width ? Math.max(0, x - TIP_GAP - TIP_WIDTH) : x + TIP_GAP;
  return (
    <div
      ref={ref}
      class="plots"
      role="slider"
      tabIndex={0}
      aria-label={t('Requests. Arrow keys move, plus and minus zoom, and Enter opens the transcript line.')}
      aria-valuemin={1}
      aria-valuemax={count}
      aria-valuenow={request.index + 1}
      aria-valuetext={describeRequest(request)}
      onKeyDown={onKeyDown}
      onBlur={() => setPointed(undefined)}
    >
      {plots.map(({ stack, height, title }, position) => (
        <>
          {title && <p class="plot-title">{title}</p>}
          {width > 0 && (
            <Plot
              {...{ timeline, stack, range, width, height }}
              showsRequests={position === plots.length - 1}
              cursor={cursor?.index}
              onPoint={(index) => setPointed(index === undefined ? undefined : { index, stack })}
              onOpen={open}
              onZoom={(chosen) => onZoom(fitRange(chosen, count))}
            >
              {cursor?.stack === stack && <RequestTip {...{ timeline, request, stack, left }} />}
            </Plot>
          )}
          <TimelineLegend timeline={timeline} stack={stack} />
        </>
      ))}
    </div>
  );
}
