import { defineConfig } from 'vitest/config';

const layer = (name: string, options: object) => ({
  test: { name, include: [`test/${name}/**/*.test.{ts,tsx}`], globalSetup: ['test/support/build.ts'], ...options },
});

// Time-outs only end a test that hangs, so they leave room for a busy machine.
export default defineConfig({
  test: {
    projects: [
      layer('unit', { testTimeout: 60_000, hookTimeout: 60_000 }),
      layer('client', { testTimeout: 180_000, hookTimeout: 60_000, sequence: { groupOrder: 1 } }),
      layer('editor', {
        globalSetup: ['test/editor/support/global-setup.ts'],
        fileParallelism: false,
        testTimeout: 300_000,
        hookTimeout: 300_000,
        expect: { poll: { timeout: 60_000, interval: 100 } },
        sequence: { groupOrder: 2 },
      }),
    ],
  },
});
