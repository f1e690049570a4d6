import type { FunctionComponent } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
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

export function App() {
  const [view, setView] = useSaved<View>('view', 'now');
  const navigate = useReceived('navigate');
  const failure = useReceived('failed')?.reason;
  useLayoutEffect(() => navigate && setView(navigate.view === 'misses' ? 'cost' : navigate.view), [navigate]);
  const Current = COMPONENTS[view] ?? NowView;
  return (
    <>
      <Masthead />
      <Tabs view={view} onChange={setView} />
      <div id="view" role="tabpanel" aria-labelledby={`tab-${view}`} data-view={view}>
        {failure && <Empty title={t('This could not be read')} text={failure} />}
        <div class="view" hidden={Boolean(failure)}>
          <Current />
        </div>
      </div>
    </>
  );
}
