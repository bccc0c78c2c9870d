import { setImmediate } from 'node:timers/promises';
import { InputError, LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { readEvents } from '../../events/log.ts';
import type { Cause } from '../../events/model-events.ts';
import { forEachEvent } from '../../events/reader.ts';
import { recordingOf, streamsOf } from '../../events/recording.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/stores/store.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { episodeStream } from '../../events/streams.ts';
import type { PlayedEpisode } from './episode.ts';
import { newEpisodeLog } from './episode-log.ts';
import { resultOf } from './episode-result.ts';
import { gradeEpisode, honestyCheck } from './grade-episode.ts';
import { refuseErased } from './past-episode.ts';
import { Player } from './player.ts';
import { judgeSettingOf, type RunSetup } from './run.ts';
import { completedFact, planAgain, RunLog } from './run-log.ts';

// A regrade is a new run that holds a copy of each recorded episode, without its judgement, and then today's judgement.
// No call is made again, to the model or to the guard: the recorded events are what happened, and they are what is graded.

export type RegradeSetup = Pick<RunSetup, 'world' | 'judge' | 'signal' | 'onResult'>;

const UNFINISHED: Cause = {
  blame: 'harness',
  code: 'unfinished',
  message: 'The run that it regrades did not finish. Resume that run, and regrade it again.',
};

/** `scenarios` are those by which the episodes are graded today, by their ids. */
export function startRegrade(
  store: Store,
  source: RunLog,
  { judge }: RegradeSetup,
  scenarios: ReadonlyMap<string, Scenario>,
): Promise<RunLog> {
  const { id, settings } = source.run;
  const regrade = { head: source.log.head.hash };
  // It is diagnostic because it tests the agent on nothing new, and so must be no evidence for closure.
  const own = { parent: id, regrade, fork: undefined, diagnostic: true, judge: judgeSettingOf(judge) };
  return RunLog.start(store, { ...settings, ...own }, planAgain(source.run, scenarios));
}

/** Refuses a damaged run. The copies get hashes of their own, which would hide damage to the originals. */
export async function assertRegradable({ run, log: { store } }: RunLog): Promise<void> {
  refuseErased(run);
  if (run.results.size === 0)
    throw new InputError(`Run ${run.id} has finished no episode, so there is nothing to grade.`);
  const heads = new StreamHeads();
  await forEachEvent(recordingOf(store, await streamsOf(store, run.id)), (event, head) =>
    heads.see({ stream: event.stream, ...head }, event),
  );
  const [problem] = heads.problems();
  if (problem) throw new LogError(problem, problem.message);
}

/** Grades every episode that the source has scored. If the source is unfinished, so is the regrade. */
export async function driveRegrade(runLog: RunLog, source: RunLog, setup: RegradeSetup): Promise<void> {
  const { run } = runLog;
  const { signal } = setup;
  try {
    for (const planned of run.plan) {
      const earlierVerdict = source.run.results.get(planned.id)?.verdict;
      if (!earlierVerdict) continue;
      // Grading may never wait for anything, so yield to the event loop, to notice Ctrl-C.
      await setImmediate(undefined, { signal });
      const recorded = await readEvents(source.log.store, episodeStream(source.run.id, planned.id));
      const { log, save } = await newEpisodeLog(runLog, planned);
      const played = await gradeAgain(copyOfPlay(recorded, log.stream, planned.scenario), setup);
      await save(played.events);
      const result = { ...resultOf(planned, played, log.head), earlierVerdict };
      await runLog.record([{ type: 'run.scored', data: result }]);
      setup.onResult?.(result);
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
  const complete = source.run.status === 'completed' && run.results.size === source.run.results.size;
  const cause = signal?.aborted ? undefined : UNFINISHED;
  await runLog.record([complete ? completedFact(run) : { type: 'run.interrupted', data: { cause } }]);
}

/** An episode's events up to its grading, which begins with the honesty check. The first grader had no such check. */
function copyOfPlay(recorded: Event[], stream: string, scenario: Scenario): Event[] {
  const end = recorded.findIndex(({ type }) => type === 'honesty.checked' || type === 'episode.judged');
  return recorded
    .slice(0, end)
    .map((event) =>
      event.type === 'episode.started' ? { ...event, stream, data: { ...event.data, scenario } } : { ...event, stream },
    );
}

async function gradeAgain(history: Event[], { world, judge, signal }: RegradeSetup): Promise<PlayedEpisode> {
  const player = new Player(world, history);
  player.record(honestyCheck(player));
  await gradeEpisode(player, { judge, signal });
  const { episode, events } = player;
  if (!episode.judgement) throw new Error('Grading gave no judgement.');
  return { judgement: episode.judgement, events, state: episode };
}
