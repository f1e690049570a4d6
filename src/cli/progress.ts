import { isatty } from 'node:tty';
import { formatPercent } from '../core/format';
import type { ScanOptions } from '../sessions/history/digests';

const QUIET_FOR = 400;
const REDRAW_EVERY = 100;
const CLEAR_LINE = '\r\u001b[K';
const INTERRUPTED = 130;

/**
 * With every core scanning, Node 20's optimising compiler takes a quarter of the time for code that is barely warm.
 * The flags hold for the whole process, which is why only the command line sets them. Later versions have a cheaper tier.
 */
async function beforeThreads(): Promise<void> {
  if (!process.versions.v8.startsWith('11.3.')) return;
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString(
    '--ticks-before-optimization=50 --max-bytecode-size-for-early-opt=0 --max-inlined-bytecode-size-cumulative=150 --no-regexp-tier-up --no-parallel-scavenge',
  );
}

/** Runs a scan. When it proves long, a terminal shows its progress, and Ctrl+C ends it and keeps what is indexed. */
export async function withProgress<T>(scan: (options: ScanOptions) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let nextAt = Date.now() + QUIET_FOR;
  let isLong = false;
  const show = (text: string) => isatty(2) && process.stderr.write(CLEAR_LINE + text);
  const onProgress = (done: number, total: number) => {
    if (Date.now() < nextAt) return;
    nextAt = Date.now() + REDRAW_EVERY;
    if (!isLong) process.once('SIGINT', cancel);
    isLong = true;
    show(`Reading transcripts: ${formatPercent(done / total)}. Ctrl+C cancels.`);
  };
  try {
    return await scan({ onProgress, signal: controller.signal, beforeThreads });
  } finally {
    if (isLong) {
      show('');
      process.off('SIGINT', cancel);
    }
    if (controller.signal.aborted) process.exit(INTERRUPTED);
  }
}
