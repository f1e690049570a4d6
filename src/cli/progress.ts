import { formatPercent } from '../core/format';
import type { ScanOptions } from '../sessions/history/load';
import { tuneForShortRun } from './tuning';

const QUIET_FOR = 400;
const REDRAW_EVERY = 100;
const CLEAR_LINE = '\r\u001b[K';
const INTERRUPTED = 130;

/** Runs a scan. When it proves long, a terminal shows its progress, and Ctrl+C ends it and keeps what is indexed. */
export async function withProgress<T>(scan: (options: ScanOptions) => Promise<T>): Promise<T> {
  tuneForShortRun();
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let nextAt = Date.now() + QUIET_FOR;
  let isLong = false;
  let failure = '';
  const show = (text: string) => process.stderr.isTTY && process.stderr.write(CLEAR_LINE + text);
  const onProgress = (done: number, total: number) => {
    if (Date.now() < nextAt) return;
    nextAt = Date.now() + REDRAW_EVERY;
    if (!isLong) process.once('SIGINT', cancel);
    isLong = true;
    show(`Reading transcripts: ${formatPercent(done / total)}. Ctrl+C cancels.`);
  };
  try {
    return await scan({ onProgress, onError: (message) => (failure = message), signal: controller.signal });
  } finally {
    if (isLong) {
      show('');
      process.off('SIGINT', cancel);
    }
    if (failure) console.error(failure);
    if (controller.signal.aborted) process.exit(INTERRUPTED);
  }
}
