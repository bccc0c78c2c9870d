// The entry of every worker thread. It loads only what its command needs.

import { Tinypool } from 'tinypool';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Part } from '../audit/parts.ts';
import type { EpisodeBatch } from '../harness/scripted-episodes.ts';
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
    case 'verify': {
      const { verifyPart } = await import('../audit/verify-part.ts');
      return (part: Part) => verifyPart(part, setup);
    }
    case 'replay': {
      const { asRecorded, worldOfVariant } = await import('./worlds.ts');
      const { replayPart } = await import('../audit/replay.ts');
      const { playingAgainIn } = await import('../harness/replay.ts');
      const world = worldOfVariant(setup.variant);
      const recomputer = playingAgainIn((name) => asRecorded(world, name));
      return (part: Part) => replayPart(part, recomputer);
    }
    case 'check': {
      const world = (await import('./worlds.ts')).worldOfVariant(setup.variant);
      const { checkScenario } = await import('../scenarios/suites/check-scenario.ts');
      return (scenario: Scenario) => checkScenario(world, scenario);
    }
    case 'episodes': {
      const world = (await import('./worlds.ts')).worldOfVariant(setup.variant);
      const agent = (await import('../scenarios/scripted-agent.ts')).scriptedAgent(world, setup.agent);
      const { playBatch } = await import('../harness/scripted-episodes.ts');
      return (batch: EpisodeBatch) => playBatch({ world, agent }, batch);
    }
  }
}

const work = await workOf(Tinypool.workerData);
const inTurn = oneAtATime();

/** A thread answers this once it has loaded. */
export function ready(): void {}

export default (job: never) => inTurn(() => work(job));
