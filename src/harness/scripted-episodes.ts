import { Log } from '../../events/log.ts';
import type { ScenarioReference } from '../../events/row.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import type { Row } from '../../events/stores/store.ts';
import { episodeStream } from '../../events/streams.ts';
import type { PlannedEpisode } from '../../snapshots/run.ts';
import { spread } from '../threads/spread.ts';
import type { Threads } from '../threads/threads.ts';
import { playEpisode, startedEvent } from './episode.ts';
import { resultOf } from './episode-result.ts';
import { type RunLog, TakenOverError } from './run-log.ts';
import type { Agent, World } from './world.ts';

/** One scripted episode takes too little time to be worth a message to a thread. */
const BATCH_SIZE = 10;

type Players = { world: World; agent: Agent };

export type EpisodeBatch = (PlannedEpisode & { stream: string; reference: ScenarioReference })[];

/**
 * Plays the plan of a new run with a scripted agent, on all cores. Threads touch no store: the main thread stores each
 * episode and then yields its result, in the order of the plan.
 */
export async function* playScripted(runLog: RunLog, players: Players, threads: Threads): AsyncGenerator<EpisodeResult> {
  for await (const played of spread(batchesOf(runLog), (batch) => playBatch(players, batch), threads)) {
    for (const { rows, result } of played) {
      if (!(await runLog.log.store.append(rows, false))) throw new TakenOverError(runLog.run.id);
      yield result;
    }
  }
}

async function* batchesOf({ run, scenarioReference }: RunLog): AsyncGenerator<EpisodeBatch> {
  for (let first = 0; first < run.plan.length; first += BATCH_SIZE) {
    const batch: EpisodeBatch = [];
    for (const planned of run.plan.slice(first, first + BATCH_SIZE)) {
      const reference = await scenarioReference(planned.plannedAt);
      batch.push({ ...planned, stream: episodeStream(run.id, planned.id), reference });
    }
    yield batch;
  }
}

/** Gives each episode's result, and the rows of its stream, hashed and ready to store. */
export async function playBatch({ world, agent }: Players, batch: EpisodeBatch) {
  const store = memoryStore();
  const episodes: { rows: Row[]; result: EpisodeResult }[] = [];
  for (const planned of batch) {
    const { scenario, stream, reference } = planned;
    const played = await playEpisode({ world, scenario, agent, history: [startedEvent(scenario, world, stream)] });
    const log = new Log(store, stream, reference);
    await log.append(played.events);
    episodes.push({ rows: await store.read(stream, 0, log.head.seq), result: resultOf(planned, played, log.head) });
  }
  return episodes;
}
