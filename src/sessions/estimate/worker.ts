import { serve } from '../worker-link';
import type { Asker } from './exact';
import { type Job, type Result, runEstimate } from './run';

const PROGRESS_EVERY_MS = 100;
/** A longer list would stall the thread that receives and shows it. */
const MAX_LISTED = 500;

export interface Listing extends Result {
  /** Of all that were skipped, listed or not. */
  skippedCount: number;
}

export interface EstimateWorker {
  run(job: Job): Promise<Listing>;
}

let reportedAt = 0;

const host = serve<Asker>({
  async run(job) {
    const result = await runEstimate(job, {
      progress(stage, done, total) {
        if (done && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
        reportedAt = performance.now();
        void host.progress.asEvent(stage, done, total);
      },
      maySend: (sending) => host.maySend(sending),
      mayBill: (offer) => host.mayBill(offer),
    });
    const rows = result.rows.sort((a, b) => b.tokens - a.tokens).slice(0, MAX_LISTED);
    return { ...result, rows, skipped: result.skipped.slice(0, MAX_LISTED), skippedCount: result.skipped.length };
  },
} satisfies EstimateWorker);
