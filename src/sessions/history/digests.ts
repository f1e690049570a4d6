import type { Digest } from '../../core/history/digest';
import { cacheFolder } from '../cache';
import { bytesOf, runJobs } from './pool';
import { type Project, Refresh } from './refresh';
import { IndexStore } from './store';

export interface ScanOptions {
  /** Where the index is kept, or `false` for none. By default, in the user's cache folder. */
  indexFolder?: string | false;
  /** In bytes, of those that the index does not cover. */
  onProgress?: (done: number, total: number) => void;
  /** Hears of a thread that failed. The results are still whole. */
  onError?: (message: string) => void;
  signal?: AbortSignal;
}

export const storeFor = ({ indexFolder = cacheFolder() }: ScanOptions): IndexStore | undefined =>
  indexFolder ? new IndexStore(indexFolder) : undefined;

/** For each project, by path, each file's digest or the reason that it has none. */
export async function digestsOf(projects: Project[], options: ScanOptions): Promise<Refresh['results'][]> {
  const { onProgress, signal } = options;
  signal?.throwIfAborted();
  const store = storeFor(options);
  const refreshes = projects.map((project) => new Refresh(project, store));
  const tasks = refreshes.flatMap((refresh) => refresh.tasks);
  const jobs = tasks.map(({ job }) => job);
  const total = bytesOf(jobs);
  let done = 0;
  const onDone = (index: number, result: Digest | Error) => {
    const { job, finish } = tasks[index] as (typeof tasks)[number];
    finish(result);
    done += job.end - job.start;
    onProgress?.(done, total);
  };
  try {
    await runJobs(jobs, onDone, signal, options.onError);
  } finally {
    // A cancelled scan keeps the files that it finished.
    for (const refresh of refreshes) refresh.save();
  }
  return refreshes.map(({ results }) => results);
}
