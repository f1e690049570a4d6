import { useMemo } from 'preact/hooks';
import type { TimelineMark } from '../../core/analysis/types';
import { layersIn, type PackedTimeline, type Stack } from '../../core/dashboard/timeline-patch';
import { t } from '../host';
import { Legend } from './legend';
import { MARK_SIGNS } from './plot-options';
import { SERIES } from './series';

export const MARK_NAMES: Record<TimelineMark['kind'], string> = {
  compaction: t('Compaction'),
  miss: t('Cache miss'),
  model: t('Model switch'),
  rewind: t('Rewind'),
};

/** Names only what the chart shows. */
export function TimelineLegend({ timeline, stack }: { timeline: PackedTimeline; stack: Stack }) {
  const layers = useMemo(() => layersIn(timeline, stack), [timeline, stack]);
  const kinds = useMemo(() => [...new Set(timeline.marks.map(({ kind }) => kind))].sort(), [timeline]);
  if (!layers.includes(true)) return <p class="muted small">{stack === 'usd' && t('price unknown')}</p>;
  return (
    <Legend series={SERIES[stack].filter((_, layer) => layers[layer])}>
      {stack === 'context' &&
        kinds.map((kind) => (
          <li key={kind}>
            {MARK_SIGNS[kind]} {MARK_NAMES[kind]}
          </li>
        ))}
    </Legend>
  );
}
