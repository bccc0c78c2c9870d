import { trialsOf } from '../../src/fuzz/random-trials.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { play } from '../../src/fuzz/trial.ts';
import { evaluate } from '../../src/index.ts';
import { storeIn } from './live.ts';

export const STORE = ['--store', 'test.db'];

/** Records a run, by default of the canonical scenarios, in a workspace's store. */
export const run = async (space, agent, options = {}) =>
  evaluate({ scenarios: 'canonical', agent, store: await storeIn(space), ...options });

/**
 * A log of the fuzzer's trials, played one after another in one conversation, which is called `fuzz`. For each of
 * `types` it has the next trial with such an event, and then `more` trials of any kind.
 */
export async function fuzzedLog(seed, types, more = 0) {
  const trials = trialsOf(sample, seed);
  const steps = [];
  for (const wanted of types) {
    let trial;
    do trial = trials.next().value;
    while (!(await play(sample, trial)).log.events.some(({ type }) => type === wanted));
    steps.push(...trial);
  }
  for (let count = 0; count < more; count++) steps.push(...trials.next().value);
  return (await play(sample, steps)).log;
}
