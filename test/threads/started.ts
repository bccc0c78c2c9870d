import { onTestFinished } from 'vitest';
import { Threads } from '../../src/threads/threads.ts';

const COMMAND_THREAD = new URL('../../dist/src/cli/thread.js', import.meta.url);

/** Threads that take jobs from the first one on, however small the input and however many cores there are. */
export async function startedThreads(setup, { file = COMMAND_THREAD, count = 1 } = {}) {
  const threads = new Threads(file, setup, count);
  onTestFinished(() => threads.close());
  await threads.start();
  return threads;
}
