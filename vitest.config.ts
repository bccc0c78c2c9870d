import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // A worker loads the source once for all its files. Loading it again for each takes longer than most files' tests.
    isolate: false,
    globalSetup: ['test/global-setup.ts'],
    setupFiles: ['test/setup.ts'],
    // One more than the cores, since a worker often waits for a server or a timer.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Tests reach only their own servers, and Node would read these certificates at the start of every process.
    env: { NODE_EXTRA_CA_CERTS: '' },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
