import type { ComponentChildren } from 'preact';

interface CardProps {
  id?: string;
  title: string;
  /** Controls or a legend, beside the title. */
  aside?: ComponentChildren;
  note?: string;
  children: ComponentChildren;
}

export function Card({ id, title, aside, note, children }: CardProps) {
  return (
    <section id={id} class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
      {note && <p class="muted small">{note}</p>}
    </section>
  );
}

export interface Stat {
  label: string;
  value: string;
  detail?: string;
  /** Fills a thin bar, from 0 to 1. */
  share?: number;
  warning?: boolean;
}

export function Stats({ stats }: { stats: Stat[] }) {
  return (
    <dl class="stats">
      {stats.map(({ label, value, detail, share, warning }) => (
        <div key={label} class={warning ? 'stat warning' : 'stat'} data-stat={label}>
          <dt class="muted">{label}</dt>
          <dd class="stat-value">{value}</dd>
          <dd class="muted small">
            {share !== undefined && <Bar share={share} />}
            {detail}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export const cssPercent = (share: number): string => `${Math.min(1, Math.max(0, share || 0)) * 100}%`;

/** Needs a `label` only where no figure stands beside it. */
export function Bar({ share, label }: { share: number; label?: string }) {
  return (
    <span class="bar" title={label}>
      {label && <span class="unseen">{label}</span>}
      <span style={{ width: cssPercent(share) }} />
    </span>
  );
}
