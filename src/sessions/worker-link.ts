import { type MessagePort, parentPort, type ResourceLimits, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';

/** Parsing makes short-lived garbage, and V8 would let each thread's nursery grow to 48 MB. */
const USUAL_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 8 };
/** For a worker that lives as long as the window. Under a low ceiling V8 collects at 1.5 times the live heap, not 4. */
export const LEAN_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 768 };

export interface WorkerLink<Remote extends object> {
  remote: BirpcReturn<Remote>;
  /** Ends the worker at once. Calls still waiting are rejected. */
  dispose(): void;
}

function connect<Remote extends object>(port: Worker | MessagePort, local: object): BirpcReturn<Remote> {
  return createBirpc<Remote, object>(local, {
    post: (message) => port.postMessage(message),
    on: (receive) => void port.on('message', receive),
    timeout: -1,
  }) as BirpcReturn<Remote>;
}

/** Starts the bundle at `path`. It can call the functions in `local`; `onCrash` hears of an error that ended it. */
export function startWorker<Remote extends object>(
  path: string,
  local: object,
  onCrash: (error: Error) => void,
  resourceLimits = USUAL_LIMITS,
): WorkerLink<Remote> {
  const worker = new Worker(path, { resourceLimits });
  const remote = connect<Remote>(worker, local);
  worker.on('error', (error) => {
    remote.$close(error);
    onCrash(error);
  });
  return {
    remote,
    dispose() {
      remote.$close();
      void worker.terminate();
    },
  };
}

/** In a worker: offers `local` to the thread that started it, and returns that thread's functions. */
export function serve<Host extends object>(local: object): BirpcReturn<Host> {
  if (!parentPort) throw new Error('This bundle runs only as a worker.');
  return connect<Host>(parentPort, local);
}
