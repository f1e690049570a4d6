import { VIEWS, type View } from '../../core/dashboard/views';
import { t } from '../host';

export function Tabs({ view, onChange }: { view: View; onChange: (view: View) => void }) {
  const names: Record<View, string> = {
    now: t('Now'),
    timeline: t('Timeline'),
    cost: t('Cost'),
    context: t('Context'),
    subagents: t('Subagents'),
    savings: t('Savings'),
    history: t('History'),
    explain: t('Explain my usage'),
  };

  function onKeyDown(event: KeyboardEvent) {
    const index = VIEWS.indexOf(view);
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % VIEWS.length, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : VIEWS.at(target);
    if (!next) return;
    event.preventDefault();
    onChange(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={t('Views')} onKeyDown={onKeyDown}>
      {VIEWS.map((key) => (
        <button
          key={key}
          id={`tab-${key}`}
          type="button"
          role="tab"
          aria-selected={key === view}
          aria-controls="view"
          tabIndex={key === view ? 0 : -1}
          onClick={() => onChange(key)}
        >
          {names[key]}
        </button>
      ))}
    </div>
  );
}
