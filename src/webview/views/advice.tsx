import type { Now } from '../../core/dashboard/host-messages';
import { receive, send } from '../host';

export function StandingAdvice({ now: { advice, path } }: { now: Now }) {
  return advice.map(({ kind, text, warning, offers }) => (
    <div key={kind} class={warning ? 'notice advice warning' : 'notice advice'}>
      <p>{text}</p>
      <div class="row">
        {offers.map(({ id, label, usd }) => (
          <button
            key={id}
            type="button"
            class={id === 'details' ? 'button' : 'button primary'}
            onClick={() =>
              id === 'details'
                ? receive({ type: 'navigate', view: kind === 'miss' ? 'misses' : 'subagents' })
                : send({ type: 'takeOffer', path, kind, id, usd })
            }
          >
            {label}
          </button>
        ))}
      </div>
    </div>
  ));
}
