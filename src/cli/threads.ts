import { Threads } from '../threads/threads.ts';

/** What a thread must know to do the jobs of a command. `thread.ts` turns it into the function that does one. */
export type ThreadSetup = { jobs: 'trials' | 'canaries'; seed: number };

export const threadsFor = (setup: ThreadSetup): Threads => new Threads(new URL('./thread.js', import.meta.url), setup);
