// This runs for each test file. Files share a worker, so each must leave it as it was.
import { afterAll, vi } from 'vitest';
import { endFile } from './once-per-file.ts';

afterAll(async () => {
  vi.useRealTimers().unstubAllEnvs().restoreAllMocks();
  await endFile();
});
