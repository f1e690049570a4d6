import { missesOf } from '../../core/analysis/analyse';
import { healthOf } from '../../core/analysis/health';
import type { Miss } from '../../core/context/types';
import type { WorkerMessage } from '../../core/dashboard/host-messages';
import type { HistoryQuery } from '../../core/dashboard/page-messages';
import { rowsOf } from '../../core/history/call-table';
import { reportCsv } from '../../core/history/csv';
import { reportJson } from '../../core/history/export';
import type { History, IndexedSession } from '../../core/history/history';
import { ALL_TIME, dayOf, type Period } from '../../core/history/periods';
import { reportOf } from '../../core/history/report';
import { threadsIn } from '../../core/history/threads';
import { comparePlanUse, type TypedReading } from '../../core/plan/plan-use';
import { spendingOf } from '../../core/plan/spending';
import { blockUsageOf } from '../../core/plan/usage';
import type { ModelTable } from '../../core/pricing/models';
import { readPlanHistory } from '../guard/live';
import { loadHistory, readTitle } from '../history/load';
import { readConversation } from '../reader';

const MAX_ROWS = 1000;
const FRESH_MS = 15_000;
const PROGRESS_STEP = 0.01;

function lastDays(days: number): Period {
  const first = new Date();
  first.setDate(first.getDate() - days + 1);
  return days ? { start: dayOf(first.getTime()).start, end: Infinity } : ALL_TIME;
}

/** All usage on this machine, read when a view asks for it. */
export class HistoryFeed {
  private history: History | undefined;
  private scan: AbortController | undefined;
  private staleAt = 0;
  /** Reading a conversation whole is slow, so its misses are kept until it has more requests. */
  private readonly misses = new Map<string, { calls: number; misses: Miss[] }>();

  constructor(
    private readonly configFolder: string,
    private readonly models: ModelTable,
    private readonly post: (message: WorkerMessage) => void,
    private readonly onError: (message: string) => void,
  ) {}

  get isLoaded(): boolean {
    return this.history !== undefined;
  }

  get isStale(): boolean {
    return Date.now() > this.staleAt;
  }

  /** Reads what is new. False when it was cancelled, or another reading is under way. */
  async refresh(): Promise<boolean> {
    if (this.scan) return false;
    this.scan = new AbortController();
    const { signal } = this.scan;
    let shown = -1;
    const report = (share: number) => {
      if (share - shown < PROGRESS_STEP || this.history) return;
      shown = share;
      this.post({ type: 'scan', state: 'running', share });
    };
    this.staleAt = Infinity;
    try {
      report(0);
      const started = Date.now();
      this.history = await loadHistory(this.configFolder, {
        signal,
        onError: this.onError,
        onProgress: (done, all) => report(done / (all || 1)),
      });
      this.staleAt = Date.now() + Math.max(FRESH_MS, 10 * (Date.now() - started));
      return true;
    } catch (error) {
      if (!signal.aborted) {
        this.staleAt = Date.now() + FRESH_MS;
        throw error;
      }
      this.post({ type: 'scan', state: 'cancelled', share: shown });
      return false;
    } finally {
      this.scan = undefined;
    }
  }

  cancel(): void {
    this.scan?.abort();
  }

  has(path: string): boolean {
    return this.history?.sessions.some((session) => session.path === path) ?? false;
  }

  export({ by, days }: HistoryQuery, format: 'csv' | 'json'): string | undefined {
    const report = this.history && reportOf(this.history, { by, period: lastDays(days), models: this.models });
    return report && (format === 'csv' ? reportCsv(report) : reportJson(report));
  }

  report({ by, days }: HistoryQuery): WorkerMessage[] {
    const { history, models } = this;
    if (!history) return [];
    const period = lastDays(days);
    const { rows, totals } = reportOf(history, { by, period, models });
    const sessions = new Map(history.sessions.map((session) => [session.path, session]));
    const shown = (by === 'project' || by === 'model' ? rows : rows.toReversed()).slice(0, MAX_ROWS).map((row) => {
      const session = sessions.get(row.path ?? '');
      return { ...row, title: session && readTitle(session) };
    });
    const health = healthOf(threadsIn(history, period).filter(({ kind }) => kind !== 'compaction'));
    const isEmpty = !history.entries.length && !history.unreadable.length;
    const counts = { rowCount: rows.length, unreadable: history.unreadable.length };
    return [{ type: 'history', by, isEmpty, totals, rows: shown, health, ...counts }];
  }

  /** Of the block that starts at `start`, or else the latest. */
  explain(start: number | undefined, typed: TypedReading[]): WorkerMessage[] {
    const { history, models } = this;
    if (!history) return [];
    const { rows } = reportOf(history, { by: 'block', models });
    const blocks = rows.flatMap(({ period, usd }) => (period ? [{ ...period, usd }] : []));
    const chosen = blocks.find((block) => block.start === start) ?? blocks.at(-1);
    if (!chosen) return [{ type: 'explain', blocks }];
    const block = { start: chosen.start, end: chosen.end };
    const sessions = new Set(threadsIn(history, block).map(({ session }) => session));
    const misses = [...sessions].flatMap((session) => this.missesIn(session));
    const calls = history.entries.map((call) => call);
    const spending = spendingOf(calls, models);
    const plan = comparePlanUse(block, { blocks, typed, spending, recorded: readPlanHistory(this.configFolder) });
    return [
      {
        type: 'explain',
        blocks: blocks.toReversed().slice(0, MAX_ROWS),
        usage: { ...blockUsageOf(history, block, misses, models), plan },
        typed: typed.find((reading) => reading.block === block.start),
      },
    ];
  }

  private missesIn({ path, files }: IndexedSession): Miss[] {
    const calls = files.reduce((sum, { digest }) => sum + rowsOf(digest.calls), 0);
    const known = this.misses.get(path);
    if (known?.calls === calls) return known.misses;
    const misses = missesOf(readConversation(path, { models: this.models, keepHistory: true }));
    this.misses.set(path, { calls, misses });
    return misses;
  }
}
