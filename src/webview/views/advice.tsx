import type { Now } from '../../core/dashboard/host-messages';
import { receive, send } from '../host';
import { Button } from '../parts/button';

export function StandingAdvice({ now: { advice, path } }: { now: Now }) {
  return advice.map(({ kind, text, warning, offers }) => (
    <div key={kind} class={warning ? 'notice advice warning' : 'notice advice'}>
      <p>{text}</p>
      <div class="row">
        {offers.map((offer) => (
          <Button
            key={offer.id}
            label={offer.label}
            look={offer.id === 'details' ? 'button' : 'button primary'}
            onClick={() =>
              offer.id === 'details'
                ? receive({ type: 'navigate', view: offer.view })
                : send({ type: 'takeOffer', path, kind, id: offer.id, usd: offer.usd })
            }
          />
        ))}
      </div>
    </div>
  ));
}
