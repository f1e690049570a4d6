import { describeLimitSource } from '../../core/cost/limits';
import { formatCount, formatPercent, formatTokens } from '../../core/format';
import type { Status } from '../../core/status';
import { t } from '../host';
import { cssPercent } from '../parts/card';

export function Gauge({ context }: Pick<Status, 'context'>) {
  const { tokens, exact, estimated, upper, compactAt, compactWindow, source } = context;
  const full = Math.max(compactWindow ?? 0, tokens);
  const reading = (estimated ? '~' : '') + formatTokens(tokens);
  const scale = compactWindow
    ? t('of {0} tokens in context · {1}', formatTokens(compactWindow), formatPercent(tokens / compactWindow))
    : t('tokens in context');
  const isOver = compactAt !== null && upper >= compactAt;
  return (
    <section class={isOver ? 'card warning' : 'card'} aria-label={t('Context')}>
      <div class="row spread gauge-head">
        <p>
          <span class="reading">{reading}</span> <span class="muted">{scale}</span>
        </p>
        {compactAt !== null && (
          <p>
            {isOver
              ? t('At the auto-compact point')
              : t('{0} left before auto-compaction', formatTokens(compactAt - upper))}
          </p>
        )}
      </div>
      {compactWindow !== null && (
        <div class="gauge" role="img" aria-label={`${reading} ${scale}`}>
          <span class="exact" style={{ width: cssPercent(exact / full) }} />
          <span class="estimated" style={{ width: cssPercent(estimated / full), minWidth: estimated ? '3px' : 0 }} />
          {compactAt !== null && <span class="limit" style={{ left: cssPercent(compactAt / full) }} />}
        </div>
      )}
      <ul class="legend">
        <li>
          <span class="swatch exact" />
          {t('Exact {0}', formatCount(exact))}
        </li>
        <li>
          <span class="swatch estimated" />
          {t('Estimated {0}', formatCount(estimated))}
        </li>
        <li>
          {compactAt !== null && <span class="swatch limit" />}
          {compactAt === null
            ? describeLimitSource(source, t)
            : t('Auto-compacts at {0} ({1})', formatTokens(compactAt), describeLimitSource(source, t))}
        </li>
      </ul>
    </section>
  );
}
