import { setImmediate } from 'node:timers/promises';
import type { Threads } from './threads.ts';

/** Results wait for those before them. This bounds how many, and so the memory that they take. */
const MAX_WAITING_PER_THREAD = 32;

/** A job that has begun. `result` waits for it, and throws what it threw. */
type Begun<Result> = { hasEnded: boolean; result(): Promise<Result> };

/**
 * Does `work` on each job, and yields the results in the order of the jobs. The main thread does every job that
 * `threads` have no room for, and those that `mustStay`. The threads must do the same `work`, and are closed at the end.
 *
 * A job and its result are plain data, and a job changes nothing outside itself. So it does not matter where a job is
 * done, or that a few are done ahead and then not wanted. An error, too, is thrown in its turn.
 */
export async function* spread<Job, Result>(
  jobs: Iterable<Job> | AsyncIterable<Job>,
  work: (job: Job) => Promise<Result>,
  threads?: Threads,
  mustStay?: (job: Job) => boolean,
): AsyncGenerator<Result> {
  const waiting: Begun<Result>[] = [];
  const maxWaiting = (threads?.count ?? 0) * MAX_WAITING_PER_THREAD;

  async function* beginEach(): AsyncGenerator<Begun<Result>> {
    try {
      for await (const job of jobs) {
        const begun = threads && !mustStay?.(job) ? beginInThread(job, work, threads) : undefined;
        yield begun ?? (await doHere(job, work));
      }
    } catch (error) {
      yield { hasEnded: true, result: () => Promise.reject(error) };
    }
  }

  try {
    for await (const begun of beginEach()) {
      waiting.push(begun);
      while (waiting[0] && (waiting[0].hasEnded || waiting.length > maxWaiting)) {
        yield await waiting[0].result();
        waiting.shift();
      }
    }
    for (const begun of waiting) yield await begun.result();
  } finally {
    await threads?.close();
  }
}

async function doHere<Job, Result>(job: Job, work: (job: Job) => Promise<Result>): Promise<Begun<Result>> {
  const result = await work(job);
  // A job may never wait for anything. The event loop needs a turn to notice Ctrl-C and the threads' answers.
  await setImmediate();
  return { hasEnded: true, result: async () => result };
}

function beginInThread<Job, Result>(
  job: Job,
  work: (job: Job) => Promise<Result>,
  threads: Threads,
): Begun<Result> | undefined {
  const answer = threads.offer<Result>(job);
  if (!answer) return undefined;
  // An error loses its class between threads, so the job is done again here. If it then works, the thread was at fault.
  const doAgain = async (error: unknown) => {
    const result = await work(job);
    threads.giveUp(error);
    return result;
  };
  const begun = { hasEnded: false, result: () => answer.catch(doAgain) };
  const noteEnd = () => {
    begun.hasEnded = true;
  };
  answer.then(noteEnd, noteEnd);
  return begun;
}
