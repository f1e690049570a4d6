import type { FunctionComponent } from 'preact';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import type { View } from '../core/dashboard/views';
import { t, useReceived, useSaved } from './host';
import { Masthead } from './parts/masthead';
import { Empty } from './parts/placeholder';
import { Tabs } from './parts/tabs';
import { ContextView } from './views/context';
import { CostView } from './views/cost';
import { ExplainView } from './views/explain';
import { HistoryView } from './views/history';
import { NowView } from './views/now';
import { SavingsView } from './views/savings';
import { SubagentsView } from './views/subagents';
import { TimelineView } from './views/timeline';

const COMPONENTS: Record<View, FunctionComponent> = {
  now: NowView,
  timeline: TimelineView,
  cost: CostView,
  context: ContextView,
  subagents: SubagentsView,
  savings: SavingsView,
  history: HistoryView,
  explain: ExplainView,
};

/** A view that cannot be drawn says so, and leaves the others working. */
function Guarded({ view }: { view: View }) {
  const [error] = useErrorBoundary();
  const failure = useReceived('failed')?.reason;
  const Current = COMPONENTS[view] ?? NowView;
  return (
    <>
      {(error || failure) && <Empty title={t('This could not be shown')} text={failure ?? String(error)} />}
      {/* Kept in place while it fails, since it is what asks the host to try again. */}
      <div class="view" hidden={Boolean(failure)}>
        {!error && <Current />}
      </div>
    </>
  );
}

export function App() {
  const [view, setView] = useSaved<View>('view', 'now');
  const navigate = useReceived('navigate');
  useLayoutEffect(() => navigate && setView(navigate.view === 'misses' ? 'cost' : navigate.view), [navigate]);
  return (
    <>
      <Masthead />
      <Tabs view={view} onChange={setView} />
      <div id="view" role="tabpanel" aria-labelledby={`tab-${view}`} data-view={view}>
        <Guarded key={view} view={view} />
      </div>
    </>
  );
}
