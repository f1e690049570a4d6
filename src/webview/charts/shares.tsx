import { formatPercent } from '../../core/format';
import { cssPercent } from '../parts/card';
import type { Series } from './series';

interface BarSegment extends Series {
  share: number;
}

/** One bar cut into its parts. */
export function Shares({ label, parts }: { label: string; parts: BarSegment[] }) {
  const shown = parts.filter(({ share }) => share > 0);
  const describe = ({ name, share }: BarSegment) => `${name} ${formatPercent(share)}`;
  return (
    <div>
      <p class="muted small">{label}</p>
      <div class="shares" role="img" aria-label={`${label}: ${shown.map(describe).join(', ')}`}>
        {shown.map((part) => (
          <span
            key={part.key}
            title={describe(part)}
            style={{ width: cssPercent(part.share), background: `var(--${part.key})` }}
          />
        ))}
      </div>
    </div>
  );
}
