import type { TimelineMark } from '../../core/analysis/types';
import type { MissCause } from '../../core/context/types';
import { describeMissCause } from '../../core/cost/miss-words';
import { type PackedTimeline, type Stack, stackAt, type TimelineRequest } from '../../core/dashboard/timeline-patch';
import { formatCount, formatTokens, formatUsd } from '../../core/format';
import { t } from '../host';
import { usd, when } from '../words';
import { SeriesName } from './legend';
import { SERIES } from './series';
import { MARK_NAMES } from './timeline-legend';

export const describeMarks = (marks: TimelineMark[]): string[] =>
  marks.map(({ kind, detail }) => {
    const reason = kind === 'miss' ? describeMissCause(detail as MissCause, t) : detail;
    return MARK_NAMES[kind] + (reason ? ` (${reason})` : '');
  });

const headingOf = (request: TimelineRequest): string =>
  t('Request {0} · {1} tokens · {2}', formatCount(request.index + 1), formatTokens(request.tokens), usd(request.usd));

export const describeRequest = (request: TimelineRequest): string =>
  [headingOf(request), ...describeMarks(request.marks), request.tools, request.prompt].filter(Boolean).join(' · ');

interface RequestTipProps {
  timeline: PackedTimeline;
  request: TimelineRequest;
  stack: Stack;
  left: number;
}

export function RequestTip({ timeline, request, stack, left }: RequestTipProps) {
  const { index, time, model, prompt, tools, marks } = request;
  const values = stackAt(timeline, index, stack);
  const format = stack === 'usd' ? formatUsd : formatTokens;
  const layers = SERIES[stack].map((series, layer) => ({ ...series, value: values[layer] ?? 0 }));
  return (
    <div class="tip" style={{ '--tip-left': `${left}px` }}>
      <div>
        <strong>{headingOf(request)}</strong>
        <p class="muted">{[when(time), model].filter(Boolean).join(' · ')}</p>
      </div>
      {marks.length > 0 && <strong>{describeMarks(marks).join(' · ')}</strong>}
      {prompt && <p>{t('Prompt: {0}', prompt)}</p>}
      {tools && <p>{t('Tools: {0}', tools)}</p>}
      <ul>
        {layers.reverse().map(
          ({ key, name, value }) =>
            value > 0 && (
              <li key={key}>
                <span class="clip">
                  <SeriesName colour={key} name={name} />
                </span>
                {format(value)}
              </li>
            ),
        )}
      </ul>
    </div>
  );
}
