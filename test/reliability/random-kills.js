import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { faultsOf } from './checks.js';
import { newTrial } from './trial.js';

const KILLS_A_CONVERSATION = 25;
const AT_ONCE = 2;
const aim = fc.noBias(fc.record({ tellAfter: fc.integer({ min: 1, max: 40 }), delayMs: fc.nat(3) }));

/** Where a kill landed, by the last point that its process passed. */
const LANDINGS = [
  [/^before write\.started/, 'while appending the intent'],
  [/^(after write\.started|before effect)/, 'intent stored, effect not yet made'],
  [/ effect$/, 'effect made, outcome not yet sent to the store'],
  [/^before write\.succeeded/, 'while appending the outcome'],
  [/^before /, 'while appending another event'],
  [/^after /, 'between other appends'],
];

/** Kills `count` working processes from outside. The seed fixes the aim, and the scheduler adds its own scatter. */
export async function randomKills({ location, folder, count, seed }) {
  const aims = fc.sample(aim, { seed, numRuns: count });
  const landings = Object.fromEntries(LANDINGS.map(([, name]) => [name, 0]));
  const result = { landings, writes: 0, events: 0, faults: [] };

  async function converse(share) {
    const trial = newTrial(location, folder, `kills-${randomUUID()}`);
    for (const { tellAfter, delayMs } of share) {
      const worker = trial.restart({ tellAfter });
      const said = await worker.next();
      if (delayMs) await sleep(delayMs);
      worker.kill();
      const end = await worker.ended;
      if (said !== 'under way' || end !== 'killed') return [`a process stopped working: ${said}; ${end}`];
      const { point } = trial.points.all().at(-1);
      landings[LANDINGS.find(([pattern]) => pattern.test(point))[1]]++;
    }
    const jobs = (trial.answers.all().at(-1)?.job ?? -1) + 2;
    const end = await trial.restart({ to: jobs - 1 }).ended;
    if (end !== 'finished') return [`the last restart ${end}`];
    result.writes += jobs;
    result.events += trial.acknowledged.all().length;
    return faultsOf(trial, jobs);
  }

  const size = Math.min(KILLS_A_CONVERSATION, Math.ceil(count / AT_ONCE));
  async function lane() {
    while (aims.length > 0) result.faults.push(...(await converse(aims.splice(0, size))));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return result;
}
