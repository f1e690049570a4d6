import type { HistoryQuery, ViewRequest } from '../../core/dashboard/page-messages';
import { sizePaste } from '../../core/dashboard/paste-size';
import type { TypedReading } from '../../core/plan/plan-use';
import { serve } from '../worker-link';
import { Feed, type FeedHost, type FeedSetup } from './feed';

let feed: Feed | undefined;

/** The worker behind one visible dashboard. It is ended when the page is hidden. */
const dashboard = {
  start(setup: FeedSetup): void {
    feed?.dispose();
    feed = new Feed(setup, {
      post: (message) => void host.post.asEvent(message),
      showPast: (past) => void host.showPast.asEvent(past),
      logError: (message) => void host.logError.asEvent(message),
    });
  },
  follow: (path: string | undefined, isPast: boolean) => feed?.follow(path, isPast),
  show: (request: ViewRequest, typed: TypedReading[]) => feed?.show(request, typed),
  sizePaste,
  recordAt: (line: number, agentId: string | undefined) => feed?.conversation?.recordAt(line, agentId),
  fileAt: (path: string) => feed?.conversation?.fileAt(path),
  hasConversation: (path: string) => feed?.history.has(path),
  cancelScan: () => feed?.history.cancel(),
  exportHistory: (query: HistoryQuery, format: 'csv' | 'json') => feed?.history.export(query, format),
};

export type DashboardWorker = typeof dashboard;

const host = serve<FeedHost>(dashboard);
