import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist', 'cli.js');
/** Screenshots, logs and the package under test. Git ignores it. */
export const OUTPUT = join(ROOT, 'test', '.output');

/** Builds `dist/`. Every vitest project asks for this as its global set-up, and the first one does it. */
export function setup() {
  if (process.env.CONTEXT_GAUGE_BUILT) return;
  execFileSync(process.execPath, ['build.mjs'], { cwd: ROOT, stdio: 'inherit' });
  process.env.CONTEXT_GAUGE_BUILT = '1';
}
