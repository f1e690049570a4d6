import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--ticks-before-optimization=50',
  '--max-bytecode-size-for-early-opt=0',
  '--max-inlined-bytecode-size-cumulative=150',
  '--no-parallel-scavenge',
];

/**
 * In a run of a tenth of a second, Node 20 spends up to half its processor time optimising code that has nearly finished.
 * Flags hold for the whole process, so only the command line sets them, and only on the V8 whose names these are.
 */
export function tuneForShortRun(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(FLAGS.join(' '));
}
