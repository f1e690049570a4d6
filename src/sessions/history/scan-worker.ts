import { parentPort, workerData } from 'node:worker_threads';
import { attempt } from '../../core/attempt';
import type { SharedJobs, WorkerResult } from './pool';
import { type ScanJob, scan } from './scan';

const { jobs, next }: SharedJobs = workerData;

for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) {
  // A file that cannot be read is left to the main thread, which reports it.
  const digest = attempt(() => scan(jobs[index] as ScanJob));
  if (digest) parentPort?.postMessage([index, digest] satisfies WorkerResult);
}
