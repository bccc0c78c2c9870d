import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { requireRun } from '../../events/list-runs.ts';
import { readEvents } from '../../events/log.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/stores/store.ts';
import { episodeStream } from '../../events/streams.ts';
import { applyToRun, type Run } from '../../snapshots/run.ts';

export type PastEpisode = {
  run: Pick<Run, 'id' | 'settings' | 'erased'>;
  id: string;
  scenario: Scenario;
  events: Event[];
};

/** Playing or grading it again would show the model, or the graders, a stand-in where the text was. */
export function refuseErased({ id, erased }: Pick<Run, 'id' | 'erased'>): void {
  if (erased) throw new InputError(`A text was erased from run ${id}, so it can only be read. Start a new run.`);
}

/** One episode with the settings of its run. Of the run's stream it reads only the first event and the scenario. */
export async function pastEpisode(store: Store, runName: string, id: string): Promise<PastEpisode> {
  const stream = await requireRun(store, runName);
  const [started] = await readEvents(store, stream, 1);
  if (!started) throw new LogError({ stream, seq: 1 }, 'it is missing');
  const run = applyToRun(undefined, started);

  const events = await readEvents(store, episodeStream(run.id, id));
  const [first] = events;
  if (!first)
    throw new InputError(
      `Run ${run.id} has not played an episode "${id}". "interlock report ${run.id}" lists those it has.`,
    );
  if (first.type !== 'episode.started') throw new LogError(first, 'expected episode.started');
  return { run, id, scenario: first.data.scenario, events };
}
