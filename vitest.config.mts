import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const layer = (name: string, options: object) => ({
  test: { name, include: [`test/${name}/**/*.test.{ts,tsx}`], globalSetup: ['test/support/build.ts'], ...options },
});

// For product code that runs inside a test's own process.
const env = { XDG_CACHE_HOME: join(import.meta.dirname, 'test/.output/cache') };

// Time-outs only end a test that hangs, so they leave room for a busy machine.
export default defineConfig({
  test: {
    projects: [
      layer('unit', { env, testTimeout: 60_000, hookTimeout: 60_000 }),
      layer('heavy', { env, testTimeout: 60_000, hookTimeout: 60_000 }),
      layer('client', { env, testTimeout: 180_000, hookTimeout: 60_000, sequence: { groupOrder: 1 } }),
      layer('editor', {
        globalSetup: ['test/editor/support/global-setup.ts'],
        fileParallelism: false,
        testTimeout: 300_000,
        hookTimeout: 300_000,
        expect: { poll: { timeout: Number(process.env.PATIENCE_MS) || 60_000, interval: 100 } },
        sequence: { groupOrder: 2 },
      }),
    ],
  },
});
