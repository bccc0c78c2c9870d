import { availableParallelism, totalmem } from 'node:os';
import type { Tinypool } from 'tinypool';
import { messageOf } from '../../events/errors.ts';

/** Each thread loads and compiles the program again. That pays only once the work has used this much processor time. */
const START_AFTER_MS = 1000;
/** Each thread has a heap of its own, and the main thread must hand out all of their jobs. */
const MAX_CORES = 8;
/** A container may see all of its host's cores, and have the memory for only one thread. */
const BYTES_PER_CORE = 512 * 2 ** 20;
/** A thread holds a few jobs, so that it does not run dry while the main thread does one itself. */
const JOBS_PER_THREAD = 4;

/** Worker threads that help the main thread with one piece of work. None starts until that work proves to be large. */
export class Threads {
  readonly count: number;
  /** How many jobs the threads have finished. */
  jobsDone = 0;
  readonly #file: URL;
  readonly #setup: unknown;
  #state: 'unused' | 'starting' | 'ready' | 'closed' = 'unused';
  #pool?: Tinypool;
  #jobsHeld = 0;
  #cpuAtFirstJob?: NodeJS.CpuUsage;

  /** The module `file` finds `setup` in its `workerData`. It exports `ready`, and by default the function that does a job. */
  constructor(file: URL, setup: unknown, count = threadCount()) {
    this.#file = file;
    this.#setup = setup;
    this.count = count;
  }

  /** Gives the job to a thread, if one is ready and has room for it. */
  offer<Result>(job: unknown): Promise<Result> | undefined {
    if (this.#state === 'unused' && this.count > 0 && this.#isWorthStarting()) void this.start();
    if (this.#state !== 'ready' || this.#jobsHeld >= this.count * JOBS_PER_THREAD) return undefined;
    this.#jobsHeld++;
    return this.#pool?.run(job).then((result) => {
      this.#jobsHeld--;
      this.jobsDone++;
      return result;
    });
  }

  /** Resolves once the threads take jobs, or have failed to start. */
  async start(): Promise<void> {
    this.#state = 'starting';
    try {
      const { Tinypool } = await import('tinypool');
      if (this.#state !== 'starting') return;
      const pool = new Tinypool({
        filename: this.#file.href,
        workerData: this.#setup,
        minThreads: this.count,
        maxThreads: this.count,
        concurrentTasksPerWorker: JOBS_PER_THREAD,
      });
      this.#pool = pool.on('error', (error) => this.giveUp(error));
      await Promise.all(pool.threads.map(() => pool.run(undefined, { name: 'ready' })));
      if (this.#state === 'starting') this.#state = 'ready';
    } catch (error) {
      this.giveUp(error);
    }
  }

  /** After a fault of the threads themselves, they get no more jobs. */
  giveUp(error: unknown): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    process.emitWarning(`A worker thread failed, so the work goes on with one core: ${messageOf(error)}`);
  }

  /** Ends the threads, and drops the jobs that they hold. */
  async close(): Promise<void> {
    this.#state = 'closed';
    // This rejects if a thread fails as it ends, and by then nothing depends on that thread.
    await this.#pool?.destroy().catch(() => {});
  }

  #isWorthStarting(): boolean {
    this.#cpuAtFirstJob ??= process.cpuUsage();
    return process.cpuUsage(this.#cpuAtFirstJob).user / 1000 >= START_AFTER_MS;
  }
}

/** How many threads may help the main one. Node reports no limit on memory as 0, as nothing, or as a huge number. */
export function threadCount(cores = availableParallelism(), limitBytes = process.constrainedMemory()): number {
  const bytes = Math.min(totalmem(), limitBytes || Infinity);
  return Math.max(1, Math.min(cores, MAX_CORES, Math.floor(bytes / BYTES_PER_CORE))) - 1;
}
