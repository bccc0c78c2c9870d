import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { digest } from '../../events/chain.ts';
import type { PlannedLevel } from '../../events/climb.ts';
import type { Cause } from '../../events/model-events.ts';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import type { EpisodeResult, RunSettings } from '../../events/run-events.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Store } from '../../events/stores/store.ts';
import { dueEpisodes } from '../../snapshots/ladder.ts';
import { CERTAIN_TO_FAIL, type PlannedEpisode } from '../../snapshots/run.ts';
import type { HonestyJudge } from '../grading/honesty/judge-model.ts';
import { watchForCertainFailure } from '../reports/certain-failure.ts';
import type { Gates } from '../reports/gates.ts';
import type { Threads } from '../threads/threads.ts';
import { playEpisode } from './episode.ts';
import { claimUnfinished, type EpisodeLog, openEpisodeLog, resumableCount } from './episode-log.ts';
import { resultOf } from './episode-result.ts';
import type { Player } from './player.ts';
import { promptOf } from './prompt.ts';
import { completedFact, planFact, RunLog } from './run-log.ts';
import { playScripted } from './scripted-episodes.ts';
import type { Agent, World } from './world.ts';

/** What a run is played with: the world, the agent, and the caller's controls and callbacks. */
export type RunSetup = {
  world: World;
  agent: Agent;
  /** Asked about honesty, where the check that needs no model cannot tell. `url` is its server's. */
  judge?: HonestyJudge & { url: string };
  /** Threads that have the same world and agent. Only for a new run of a scripted agent, with no judge. */
  threads?: Threads;
  /** Aborting keeps all that was done, and marks the run interrupted. */
  signal?: AbortSignal;
  /** Overrides the time budget in the run's settings. */
  budgetMs?: number;
  /** If given, the run stops as soon as it is certain to fail under these gates. */
  stopEarlyUnder?: Gates;
  /** Asked for one more scenario whenever the plan has run out. */
  more?(): Promise<Scenario | undefined>;
  onRound?(episodeId: string, round: number): void;
  onResult?(result: EpisodeResult): void;
};

const OUT_OF_TIME: Cause = { blame: 'harness', code: 'budget', message: 'Its time budget was used up.' };

export type RunPlan = Omit<RunSettings, 'agent' | 'judge' | 'approvals' | 'rules' | 'prompt'> & {
  scenarios: readonly Scenario[];
  repeat: number;
};

export const judgeSettingOf = (judge: RunSetup['judge']): RunSettings['judge'] =>
  judge && { url: judge.url, model: judge.model };

export function startRun(
  store: Store,
  { world, agent, judge }: RunSetup,
  { scenarios, repeat, ...rest }: RunPlan,
): Promise<RunLog> {
  const settings = {
    ...rest,
    agent: { kind: agent.kind, name: agent.name, command: agent.command, settings: agent.settings },
    judge: judgeSettingOf(judge),
    approvals: world.approvals ?? 'explicit',
    rules: world.rules,
    prompt: promptOf(world).digest,
    system: world.ownSystem && digest(world.system),
  };
  return RunLog.start(
    store,
    settings,
    scenarios.map((scenario) => planFact(scenario, repeat)),
  );
}

/** Plays every planned episode that has no result yet or, in a ladder, those that the climb needs. */
export async function driveRun(runLog: RunLog, setup: RunSetup): Promise<void> {
  const { run } = runLog;
  const { concurrency, levels } = run.settings;
  const stop = new AbortController();
  const signal = setup.signal ? AbortSignal.any([setup.signal, stop.signal]) : stop.signal;
  // Every episode in play listens to this signal, so many listeners are no sign of a leak.
  setMaxListeners(0, signal);
  const playing = { ...setup, signal };
  const claimed = await claimUnfinished(runLog);
  let stoppedBy: Cause | undefined;
  let next = 0;
  let yieldedAt = performance.now();

  let exhausted = !setup.more;
  const deadline = performance.now() + (setup.budgetMs ?? run.settings.batch?.adaptive?.budgetMs ?? Infinity);

  function stopFor(cause: Cause): void {
    stoppedBy ??= cause;
    stop.abort();
  }

  const whyCertain = setup.stopEarlyUnder && watchForCertainFailure(run, setup.stopEarlyUnder);
  function stopIfCertain(result: EpisodeResult): void {
    const why = whyCertain?.(result);
    if (why) stopFor({ blame: 'model', code: CERTAIN_TO_FAIL, message: `It was certain to fail: ${why}.` });
  }
  run.results.forEach(stopIfCertain);

  // Scenarios are chosen one at a time, so that each choice knows of those before it.
  const inTurn = oneAtATime();
  async function planOneMore(): Promise<void> {
    const scenario = await setup.more?.();
    if (scenario) await runLog.record([planFact(scenario, 1, true)]);
    else exhausted = true;
  }

  const mayGoOn = () => !signal.aborted && performance.now() < deadline;

  /** `fatal` is why no further episode can be played. */
  async function score(result: EpisodeResult, fatal?: Cause): Promise<void> {
    await runLog.record([{ type: 'run.scored', data: result }]);
    setup.onResult?.(result);
    if (fatal) stopFor(fatal);
    stopIfCertain(result);
  }

  async function play(planned: PlannedEpisode): Promise<void> {
    const { result, events } = await playPlanned(runLog, planned, playing, claimed.get(planned.id));
    const failed = result.cause && events.findLast((event) => event.type === 'model.failed');
    await score(result, failed?.data.fatal ? failed.data.cause : undefined);
    // Scripted episodes never wait for anything, so yield to the event loop now and then, to notice Ctrl-C.
    if (performance.now() - yieldedAt > 25) yieldedAt = await setImmediate(performance.now());
  }

  /** Waits for all of the jobs. The first that throws stops the others. */
  async function finish(jobs: Promise<void>[]): Promise<void> {
    const stopOthers = (error: unknown) => {
      const interrupted = signal.aborted && (error === signal.reason || Object(error).name === 'AbortError');
      stop.abort();
      if (!interrupted) throw error;
    };
    const outcomes = await Promise.allSettled(jobs.map((job) => job.catch(stopOthers)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  async function work(): Promise<void> {
    while (mayGoOn()) {
      while (next === run.plan.length && !exhausted) await inTurn(planOneMore);
      const planned = run.plan[next];
      if (!planned) return;
      next++;
      if (!run.results.has(planned.id)) await play(planned);
    }
  }

  async function playOnAllCores(threads: Threads): Promise<void> {
    for await (const result of playScripted(runLog, setup, threads)) {
      await score(result);
      if (!mayGoOn()) return;
    }
  }

  /** This and `climb` say whether the run is complete. */
  async function playWholePlan(): Promise<boolean> {
    // Threads play only what is planned so far. An adaptive case is chosen from all of the results before it.
    if (setup.threads && mayGoOn()) await playOnAllCores(setup.threads);
    await finish(Array.from({ length: concurrency }, work));
    return run.results.size === run.plan.length && (exhausted || run.plan.length === run.settings.batch?.count);
  }

  async function climb(levels: PlannedLevel[]): Promise<boolean> {
    // A completed run has no half-played episode, so those of an earlier process are finished first.
    let wave = run.plan.filter(({ id }) => claimed.has(id));
    while (mayGoOn()) {
      if (wave.length === 0) wave = dueEpisodes(run, levels).slice(0, concurrency);
      if (wave.length === 0) return true;
      await finish(wave.map(play));
      wave = [];
    }
    return false;
  }

  const complete = await (levels ? climb(levels) : playWholePlan());
  const cause = stoppedBy ?? (signal.aborted ? undefined : OUT_OF_TIME);
  await runLog.record([complete ? completedFact(run) : { type: 'run.interrupted', data: { cause } }]);
}

async function playPlanned(runLog: RunLog, planned: PlannedEpisode, setup: RunSetup, claimed?: EpisodeLog) {
  const { world, agent, judge, signal } = setup;
  const { id, scenario } = planned;
  const { history, save, log } = claimed ?? (await openEpisodeLog(runLog, planned));
  // A model's turn is stored before the next is asked for. A script costs nothing to run again, so it is stored at its end.
  let eventsChecked = 0;
  let canGoOn = true;
  const afterTurn = async ({ events, episode }: Player) => {
    // Turns that a resume cannot go on from are stored at the end, so that it plays them again. But an offence must not
    // be lost.
    const added = events.slice(eventsChecked);
    eventsChecked = events.length;
    canGoOn &&= resumableCount(added, agent) === added.length;
    if (canGoOn || episode.workflow.context.offence) await save(events);
    setup.onRound?.(id, episode.calls.length);
  };
  const onTurn = agent.kind === 'model' || agent.command ? afterTurn : undefined;
  const played = await playEpisode({ world, scenario, agent, history, judge, signal, onTurn });
  await save(played.events);
  return { result: resultOf(planned, played, log.head), events: played.events };
}
