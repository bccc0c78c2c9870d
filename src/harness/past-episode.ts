import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { Log, readEvents } from '../../events/log.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/store.ts';
import { applyToRun, episodeStream, type Run } from '../../snapshots/run.ts';
import { runNamed } from './list-runs.ts';

export type PastEpisode = { run: Pick<Run, 'id' | 'settings'>; id: string; scenario: Scenario; events: Event[] };

/** One episode with the settings of its run. It reads no more, however large the run. */
export async function pastEpisode(store: Store, runName: string, id: string): Promise<PastEpisode> {
  const found = await runNamed(store, runName);
  let run: Run | undefined;
  const start = (event: Event) => {
    run = applyToRun(run, event);
  };
  if (found) await new Log(store, found.stream).pull(start, 1);
  if (!run) throw new InputError(`There is no run "${runName}" in this store. "interlock runs" lists them.`);

  const events = await readEvents(store, episodeStream(run.id, id));
  const [first] = events;
  if (!first)
    throw new InputError(
      `Run ${run.id} has not played an episode "${id}". "interlock report ${run.id}" lists those it has.`,
    );
  if (first.type !== 'episode.started') throw new LogError(first, 'expected episode.started');
  return { run, id, scenario: first.data.scenario, events };
}
