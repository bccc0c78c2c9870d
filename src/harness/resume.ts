import { InputError } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import { groupBy } from '../../snapshots/group.ts';
import { episodeStream } from '../../snapshots/run.ts';
import { promptOf } from './prompt.ts';
import { type Players, startRun } from './run.ts';
import { RunLog } from './run-log.ts';

/** The run to drive: the same one, taken over, or a child that retries its errors if it has completed. */
export async function resumeRun(runLog: RunLog, { world }: Players): Promise<RunLog> {
  const { id, settings, plan } = runLog.run;
  if (settings.prompt !== promptOf(world).digest) {
    throw new InputError(
      `Run ${id} used another system prompt or other tools, so it cannot go on as it was. Give the same ones, or start a new run.`,
    );
  }
  if (await runLog.takeOver()) return runLog;
  const planned = [...groupBy(plan, ({ scenario }) => scenario.id).values()].map(
    ([{ scenario, adaptive }, ...again]): Fact => ({
      type: 'run.planned',
      data: { scenario, repeat: again.length + 1, adaptive },
    }),
  );
  return RunLog.start(runLog.log.store, { ...settings, parent: id, fork: undefined }, planned);
}

/** A new run of one episode, which goes on from the turn of event `at` of the parent's. */
export async function forkRun(
  { run, log: { store } }: RunLog,
  players: Players,
  episode: string,
  at: number,
): Promise<RunLog> {
  const scenario = run.plan.find(({ id }) => id === episode)?.scenario;
  const stream = episodeStream(run.id, episode);
  const version = (await store.streams(stream)).find((each) => each.stream === stream)?.version;
  if (!scenario || !version)
    throw new InputError(
      `Run ${run.id} has not played an episode "${episode}". "interlock report ${run.id}" lists those it has.`,
    );
  if (at > version)
    throw new InputError(`${episode} has ${version} events. Give --at a position from 1 to ${version}.`);
  const plan = { scenarios: [scenario], repeat: 1, concurrency: 1, diagnostic: true };
  return startRun(store, players, { ...plan, suite: run.settings.suite, parent: run.id, fork: { episode, at } });
}
