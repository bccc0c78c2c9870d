// The entry of every worker thread. It loads only what its command needs.

import { Tinypool } from 'tinypool';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import type { ThreadSetup } from './threads.ts';

/** Each of these is the function that the main thread uses for the same jobs. */
async function workOf(setup: ThreadSetup): Promise<(job: never) => Promise<unknown>> {
  switch (setup.jobs) {
    case 'trials': {
      const { trialPlayer } = await import('../fuzz/search.ts');
      const { sample } = await import('../fuzz/sample.ts');
      return trialPlayer(sample, setup.seed);
    }
    case 'canaries':
      return (await import('../fuzz/canaries.ts')).canaryCatcher(setup.seed);
  }
}

const work = await workOf(Tinypool.workerData);
const inTurn = oneAtATime();

/** A thread answers this once it has loaded. */
export function ready(): void {}

export default (job: never) => inTurn(() => work(job));
