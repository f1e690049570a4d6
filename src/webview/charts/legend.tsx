import type { ComponentChildren } from 'preact';
import type { Series } from './series';

export const Swatch = ({ colour }: { colour: string }) => (
  <span class="swatch" style={{ background: `var(--${colour})` }} />
);

export function Legend({ series, children }: { series: Series[]; children?: ComponentChildren }) {
  return (
    <ul class="legend">
      {series.map(({ key, name }) => (
        <li key={key}>
          <Swatch colour={key} />
          {name}
        </li>
      ))}
      {children}
    </ul>
  );
}
