import { parentPort, workerData } from 'node:worker_threads';
import type { SharedJobs, WorkerResult } from './pool';
import { type ScanJob, scan } from './scan';

const { jobs, next }: SharedJobs = workerData;

for (let index = Atomics.add(next, 0, 1); index < jobs.length; index = Atomics.add(next, 0, 1)) {
  const result: WorkerResult = [index, scan(jobs[index] as ScanJob)];
  parentPort?.postMessage(result);
}
