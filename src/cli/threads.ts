import { Threads } from '../threads/threads.ts';
import type { WorldVariant } from './worlds.ts';

/** What a thread must know to do the jobs of a command. `thread.ts` turns it into the function that does one. */
export type ThreadSetup =
  | { jobs: 'trials' | 'canaries'; seed: number }
  | { jobs: 'verify'; head?: string }
  | { jobs: 'replay' | 'check'; variant: WorldVariant }
  | { jobs: 'episodes'; variant: WorldVariant; agent: string };

export const threadsFor = (setup: ThreadSetup): Threads => new Threads(new URL('./thread.js', import.meta.url), setup);
