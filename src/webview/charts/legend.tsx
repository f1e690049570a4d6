import type { ComponentChildren } from 'preact';
import type { Series } from './series';

export const SeriesName = ({ colour, name }: { colour: string; name: string }) => (
  <>
    <span class="swatch" style={{ background: `var(--${colour})` }} />
    {name}
  </>
);

export function Legend({ series, children }: { series: Series[]; children?: ComponentChildren }) {
  return (
    <ul class="legend">
      {series.map(({ key, name }) => (
        <li key={key}>
          <SeriesName colour={key} name={name} />
        </li>
      ))}
      {children}
    </ul>
  );
}
