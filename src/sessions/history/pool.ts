import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import type { Digest } from '../../core/history/digest';
import { oneLine } from '../../core/text';
import { type ScanJob, scan } from './scan';

/** A thread takes about as long to start and warm up as this takes to scan. */
const BYTES_PER_THREAD = 40 * 2 ** 20;
const MAX_THREADS = 8;
const PAUSE_EVERY_BYTES = 8 * 2 ** 20;

/** Threads take the next job by adding one to `next[0]`. */
export interface SharedJobs {
  jobs: ScanJob[];
  next: Int32Array;
}

export type WorkerResult = [index: number, digest: Digest];

/** `finish` gets the job's digest, or why there is none. */
export interface Task {
  job: ScanJob;
  finish(result: Digest | Error): void;
}

export interface RunOptions {
  /** In bytes, of those that the index does not cover. */
  onProgress?: (done: number, total: number) => void;
  /** Hears of a thread that failed. The results are still whole. */
  onError?: (message: string) => void;
  signal?: AbortSignal;
}

const bytesOf = (jobs: ScanJob[]): number => jobs.reduce((sum, { start, end }) => sum + end - start, 0);

const pause = (): Promise<void> => new Promise((resume) => setImmediate(resume));

async function startWorkers(shared: SharedJobs): Promise<Worker[]> {
  const wanted = Math.min(MAX_THREADS, Math.floor(bytesOf(shared.jobs) / BYTES_PER_THREAD));
  if (wanted < 2) return [];
  const { Worker } = await import('node:worker_threads');
  const length = Math.min(wanted, availableParallelism()) - 1;
  return Array.from({ length }, () => new Worker(join(__dirname, 'scan-worker.js'), { workerData: shared }));
}

/** Runs each job once, here and on as many other threads as pay. */
export async function runTasks(tasks: Task[], { onProgress, onError, signal }: RunOptions): Promise<void> {
  const jobs = tasks.map(({ job }) => job);
  const total = bytesOf(jobs);
  let done = 0;
  const open = new Set(jobs.keys());
  const next = new Int32Array(new SharedArrayBuffer(4));
  const workers = await startWorkers({ jobs, next });
  const finish = (index: number, result: Digest | Error) => {
    const task = tasks[index];
    if (!task || !open.delete(index) || signal?.aborted) return;
    task.finish(result);
    done += bytesOf([task.job]);
    onProgress?.(done, total);
  };
  for (const worker of workers) {
    worker.on('message', ([index, digest]: WorkerResult) => finish(index, digest));
    // Whatever a worker fails to do is done below, where an error can be put down to its file.
    worker.on('error', (error) => onError?.(`A reading thread failed, so this took longer: ${oneLine(String(error))}`));
  }

  let sincePause = 0;
  const run = async (index: number) => {
    const job = jobs[index] as ScanJob;
    let result: Digest | Error;
    try {
      result = scan(job);
    } catch (error) {
      result = error as Error;
    }
    finish(index, result);
    sincePause += job.end - job.start;
    if (sincePause < PAUSE_EVERY_BYTES) return;
    sincePause = 0;
    await pause();
  };
  try {
    for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) {
      signal?.throwIfAborted();
      await run(index);
    }
    // Racing a worker for its last job is no slower than waiting for it.
    while (open.size) {
      await pause();
      signal?.throwIfAborted();
      const [index] = open;
      if (index !== undefined) await run(index);
    }
    signal?.throwIfAborted();
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
