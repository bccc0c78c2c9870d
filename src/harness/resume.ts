import { InputError } from '../../events/errors.ts';
import type { Store } from '../../events/stores/store.ts';
import { climbOf, isUndecided } from '../../snapshots/ladder.ts';
import { beforeReasoning, keptForFork } from './episode-log.ts';
import { type PastEpisode, refuseErased } from './past-episode.ts';
import { promptOf } from './prompt.ts';
import { type RunSetup, startRun } from './run.ts';
import { planAgain, RunLog } from './run-log.ts';

/** Takes over an interrupted run. For a completed run, it starts a new one that retries the errored episodes. */
export async function resumeRun(runLog: RunLog, { world }: RunSetup): Promise<RunLog> {
  refuseErased(runLog.run);
  const { id, settings } = runLog.run;
  if (settings.prompt !== promptOf(world).digest) {
    throw new InputError(
      `Run ${id} used another system prompt or other tools, so it cannot go on as it was. Give the same ones, or start a new run.`,
    );
  }
  if (await runLog.takeOver()) return runLog;
  if (settings.levels && !isUndecided(climbOf(runLog.run)))
    throw new InputError(
      `Run ${id} has found its level, so there is nothing to retry. "interlock report ${id}" shows it.`,
    );
  return RunLog.start(runLog.log.store, { ...settings, parent: id, fork: undefined }, planAgain(runLog.run));
}

/** Starts a new run of one episode. It continues from the turn that contains event `at` of the parent episode. */
export async function forkRun(
  store: Store,
  { run, id: episode, scenario, events }: PastEpisode,
  setup: RunSetup,
  at: number,
): Promise<RunLog> {
  refuseErased(run);
  if (at > events.length)
    throw new InputError(`${episode} has ${events.length} events. Give --at a position from 1 to ${events.length}.`);
  const kept = events.slice(0, keptForFork(events, at));
  const usable = beforeReasoning(kept).length;
  const { provider, reasoningEffort } = setup.agent.settings ?? {};
  if (
    usable < kept.length &&
    provider &&
    provider === run.settings.agent.settings?.provider &&
    reasoningEffort !== 'none'
  ) {
    throw new InputError(
      `${episode} cannot go on from event ${at}: ${provider} wants the reasoning of earlier replies back, and reasoning is never stored. Give --at ${usable + 1} or less, --reasoning-effort none, or another --provider.`,
    );
  }
  const plan = { scenarios: [scenario], repeat: 1, concurrency: 1, diagnostic: true };
  return startRun(store, setup, { ...plan, suite: run.settings.suite, parent: run.id, fork: { episode, at } });
}
