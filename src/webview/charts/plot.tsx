import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { PackedTimeline, Stack } from '../../core/dashboard/timeline-patch';
import { binsOf, type Range } from '../../core/dashboard/timeline-range';
import { themeValue, useThemeVersion } from './hooks';
import { AXIS_WIDTH, drawMarks, plotOptions, RIGHT_PADDING, stackedData } from './plot-options';

const BIN_PIXELS = 3;
const MOST_CONTEXT_BARS = 30;

interface PlotProps {
  timeline: PackedTimeline;
  stack: Stack;
  range: Range;
  width: number;
  height: number;
  showsRequests: boolean;
  /** The request under the pointer or chosen by keyboard. */
  cursor: number | undefined;
  children: ComponentChildren;
  onPoint: (index: number | undefined) => void;
  onOpen: (index: number) => void;
  onZoom: (range: Range) => void;
}

const areaWidth = (width: number): number => width - AXIS_WIDTH - RIGHT_PADDING;

export const positionOf = (index: number, { start, end }: Range, width: number): number =>
  AXIS_WIDTH + ((index + 0.5 - start) / (end - start)) * areaWidth(width);

/** One stacked chart. It draws a column for every few pixels, however long the conversation is. */
export function Plot(props: PlotProps) {
  const { timeline, stack, range, width, height, showsRequests, cursor } = props;
  const { start, end } = range;
  const asBars = stack === 'usd' || end - start <= MOST_CONTEXT_BARS;
  const plotStyle = { stack, asBars, showsRequests };
  const theme = useThemeVersion();
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const bins = useMemo(
    () => binsOf(timeline, stack, { start, end }, areaWidth(width) / BIN_PIXELS),
    [timeline, stack, start, end, width],
  );
  const latest = useRef({ ...props, bins });
  latest.current = { ...props, bins };

  useLayoutEffect(() => {
    const markColour = themeValue('text');
    const draw = (chart: uPlot) => drawMarks(chart, latest.current.timeline.marks, latest.current.bins, markColour);
    const setSelect = (chart: uPlot) => {
      const { left, width: selected } = chart.select;
      if (!selected) return;
      const [from, to] = [chart.posToVal(left, 'x') - 0.5, chart.posToVal(left + selected, 'x') - 0.5];
      chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      latest.current.onZoom({ start: Math.floor(from), end: Math.ceil(to) });
    };
    const hooks = { draw: stack === 'context' ? [draw] : [], setSelect: [setSelect] };
    const options = { series: [], ...plotOptions(plotStyle), width, height, hooks };
    const chart = new uPlot(options, undefined, element.current ?? undefined);
    const report = (handler: 'onPoint' | 'onOpen') => (event: MouseEvent) => {
      const index = chart.posToVal(event.offsetX, 'x') - 0.5;
      const bin = latest.current.bins.find((candidate) => index < candidate.end);
      if (bin) latest.current[handler](bin.largest);
    };
    chart.over.onmousemove = report('onPoint');
    chart.over.onclick = report('onOpen');
    chart.over.onmouseleave = () => latest.current.onPoint(undefined);
    plot.current = chart;
    return () => chart.destroy();
  }, [theme, stack, asBars, showsRequests, width, height]);

  useLayoutEffect(() => {
    plot.current?.batch(() => {
      plot.current?.setData(stackedData(timeline, plotStyle, bins), false);
      plot.current?.setScale('x', { min: start + 0.5, max: end + 0.5 });
    });
  }, [theme, showsRequests, height, bins]);

  return (
    <div class="plot" aria-hidden="true">
      <div ref={element} class="canvas" style={{ height: `${height}px` }} />
      {props.children}
      {cursor !== undefined && <div class="cursor" style={{ left: `${positionOf(cursor, range, width)}px` }} />}
    </div>
  );
}
