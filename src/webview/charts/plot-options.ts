import uPlot from 'uplot';
import type { TimelineMark } from '../../core/analysis/types';
import { type PackedTimeline, type Stack, stackAt } from '../../core/dashboard/timeline-patch';
import type { Bin } from '../../core/dashboard/timeline-range';
import { formatCount, formatTokens } from '../../core/format';
import { themeValue } from './hooks';
import { SERIES } from './series';

export const AXIS_WIDTH = 50;
export const RIGHT_PADDING = 8;
export const MARK_SIGNS: Record<TimelineMark['kind'], string> = { compaction: '▼', miss: '✕', model: '◆', rewind: '↩' };

const MARK_SIZE = 11;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);

export interface PlotStyle {
  stack: Stack;
  asBars: boolean;
  /** Only the lowest chart numbers the requests. */
  showsRequests: boolean;
}

/** With the same decimals throughout, and no more than they need. */
function usdTicks(ticks: number[]): string[] {
  const decimals = [0, 2, 3, 4].find((places) => ticks.every((tick) => Number(tick.toFixed(places)) === tick));
  return ticks.map((tick) => `$${tick.toFixed(decimals ?? 5)}`);
}

/** Running totals, the top layer first, since each layer is painted over the one above it. Request 1 is at x = 1. */
export function stackedData(timeline: PackedTimeline, { stack, asBars }: PlotStyle, bins: Bin[]): uPlot.AlignedData {
  const last = bins.at(-1);
  // Steps run from edge to edge, so they need a point at the last edge too.
  const points = !asBars && last ? [...bins, { ...last, start: last.end }] : bins;
  const totals = Array.from({ length: SERIES[stack].length }, () => new Float64Array(points.length));
  points.forEach(({ largest }, point) => {
    const values = stackAt(timeline, largest, stack);
    let total = 0;
    totals.forEach((layer, index) => {
      total += values[index] ?? 0;
      layer[point] = total;
    });
  });
  const size = (bins[0]?.end ?? 0) - (bins[0]?.start ?? 0);
  return [Float64Array.from(points, ({ start }) => start + 0.5 + (asBars ? size / 2 : 0)), ...totals.reverse()];
}

/** Signs above the stack. One that would cover another of its kind is left out until the chart is zoomed. */
export function drawMarks(plot: uPlot, marks: TimelineMark[], bins: Bin[], colour: string): void {
  const { ctx } = plot;
  const [first, last] = [bins[0], bins.at(-1)];
  if (!first || !last) return;
  const size = MARK_SIZE * devicePixelRatio;
  const drawnAt = new Map<string, number>();
  ctx.save();
  Object.assign(ctx, { font: `${size}px sans-serif`, fillStyle: colour, textAlign: 'center', textBaseline: 'bottom' });
  for (const { index, kind } of marks) {
    if (index < first.start || index >= last.end) continue;
    const x = plot.valToPos(index + 1, 'x', true);
    const isNear = (other = Number.NEGATIVE_INFINITY) => x - other < size * 0.8;
    if (isNear(drawnAt.get(kind))) continue;
    const below = [...drawnAt.values()].filter(isNear).length;
    const bin = Math.floor((index - first.start) / (first.end - first.start));
    const top = Math.max(...[bin - 1, bin, bin + 1].map((near) => plot.data[1]?.[near] ?? 0));
    ctx.fillText(MARK_SIGNS[kind], x, plot.valToPos(top, 'y', true) - below * size - 1);
    drawnAt.set(kind, x);
  }
  ctx.restore();
}

export function plotOptions({ stack, asBars, showsRequests }: PlotStyle): Partial<uPlot.Options> {
  const axis = {
    stroke: themeValue('muted'),
    font: `11px ${themeValue('vscode-font-family')}`,
    ticks: { show: false },
    gap: 4,
  };
  const paths = asBars ? uPlot.paths.bars?.({ size: [0.8, 48, 1] }) : uPlot.paths.stepped?.({ align: 1 });
  return {
    padding: [stack === 'usd' ? 8 : 2 * MARK_SIZE, RIGHT_PADDING, showsRequests ? 0 : 8, 0],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false, dist: 6 } },
    scales: { x: { time: false, auto: false }, y: { range: (_, __, max) => [0, max * 1.04 || 1] } },
    axes: [
      {
        ...axis,
        show: showsRequests,
        size: 20,
        grid: { show: false },
        incrs: WHOLE_STEPS,
        values: (_, ticks) => ticks.map(formatCount),
      },
      {
        ...axis,
        size: AXIS_WIDTH,
        space: stack === 'usd' ? 24 : 36,
        grid: { stroke: themeValue('faint-line'), width: 1 },
        values: (_, ticks) => (stack === 'usd' ? usdTicks(ticks) : ticks.map(formatTokens)),
      },
    ],
    series: [
      {},
      ...SERIES[stack]
        .toReversed()
        .map(({ key }) => ({ fill: themeValue(key), width: 0, paths, points: { show: false } })),
    ],
  };
}
