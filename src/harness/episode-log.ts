import type { Data, Event } from '../../events/event.ts';
import { Log, readEvents } from '../../events/log.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import { episodeStream } from '../../events/streams.ts';
import type { PlannedEpisode } from '../../snapshots/run.ts';
import { wasDecidedByRule } from '../reports/rule-tally.ts';
import { startedEvent } from './episode.ts';
import { type RunLog, TakenOverError } from './run-log.ts';

/** `save` takes all of the episode's events, and appends those that are new. */
export type EpisodeLog = { log: Log; history: Event[]; save(events: readonly Event[]): Promise<void> };

export const isReply = (event: Event): event is Event<'model.replied' | 'model.failed'> =>
  event.type === 'model.replied' || event.type === 'model.failed';

/** The events before the first reply whose reasoning the service wants back. */
export function beforeReasoning(events: readonly Event[]): readonly Event[] {
  const first = events.findIndex(({ type, data }) => type === 'model.replied' && data.telemetry.needsReasoning);
  return first < 0 ? events : events.slice(0, first);
}

/**
 * How many of an episode's events another process can go on from. A command cannot take up an episode half-way, and a
 * service may want reasoning back that was never stored.
 */
export const resumableCount = (events: readonly Event[], agent: Pick<AgentInfo, 'command'>): number =>
  agent.command ? 0 : beforeReasoning(events).length;

/** The stream of a planned episode, of which nothing has been read or written yet. */
export async function newEpisodeLog(runLog: RunLog, planned: PlannedEpisode): Promise<Omit<EpisodeLog, 'history'>> {
  const { run } = runLog;
  const reference = await runLog.scenarioReference(planned.plannedAt);
  const log = new Log(runLog.log.store, episodeStream(run.id, planned.id), reference);
  const save = async (events: readonly Event[]) => {
    if (!(await log.append(events.slice(log.head.seq)))) throw new TakenOverError(run.id);
  };
  return { log, save };
}

/**
 * Opens an episode's stream and claims it for this process. If another process was writing to it, that process's next
 * append fails.
 */
export async function openEpisodeLog(runLog: RunLog, planned: PlannedEpisode): Promise<EpisodeLog> {
  const { run } = runLog;
  const { log, save } = await newEpisodeLog(runLog, planned);
  // A new run of a scripted agent stores no claim. No other process can have begun this episode, and a script costs
  // nothing to play again.
  if (!run.resumed && run.settings.agent.kind === 'scripted')
    return { log, save, history: await firstEvents(runLog, planned) };

  const history: Event[] = [];
  for (;;) {
    await log.pull((event) => void history.push(event));
    const last = history.at(-1);
    if (last?.type === 'episode.judged') return { log, save, history };
    await runLog.assertOwner();
    const claim: Event[] = last
      ? [{ ...last, seq: last.seq + 1, type: 'episode.resumed', data: {} }]
      : await firstEvents(runLog, planned);
    if (await log.append(claim)) return { log, save, history: [...history, ...claim] };
  }
}

/** On resume, takes over every unfinished episode now, so that the earlier process stops at its next append. */
export async function claimUnfinished(runLog: RunLog): Promise<Map<string, EpisodeLog>> {
  const { run, log } = runLog;
  const claimed = new Map<string, EpisodeLog>();
  if (!run.resumed) return claimed;
  const begun = new Set((await log.store.streams(episodeStream(run.id, ''))).map(({ stream }) => stream));
  for (const planned of run.plan) {
    if (run.results.has(planned.id) || !begun.has(episodeStream(run.id, planned.id))) continue;
    claimed.set(planned.id, await openEpisodeLog(runLog, planned));
  }
  return claimed;
}

/** An episode's first event or, in a run with a parent, a copy of all that it inherits. */
async function firstEvents({ run, log: { store } }: RunLog, { id, scenario }: PlannedEpisode): Promise<Event[]> {
  const { parent, fork, agent } = run.settings;
  const stream = episodeStream(run.id, id);
  const events = parent === undefined ? [] : await readEvents(store, episodeStream(parent, fork?.episode ?? id));
  const kept = events.slice(0, fork ? keptForFork(events, fork.at) : keptForRetry(events, agent));
  return kept.length > 0 ? kept.map((event) => ({ ...event, stream })) : [startedEvent(scenario, run.settings, stream)];
}

/** How many of its parent's events a fork keeps: those before the turn that holds event `seq`. */
export const keptForFork = (events: readonly Event[], seq: number): number =>
  Math.max(
    1,
    events.findLastIndex((event) => isReply(event) && event.seq <= seq),
  );

/**
 * How many of its parent's events a retry keeps: all if the episode was graded or a rule decided it, the resumable ones before a model
 * call that got no reply, and none after any other error.
 */
function keptForRetry(events: readonly Event[], agent: AgentInfo): number {
  const last = events.at(-1);
  if (last?.type === 'episode.judged' && (last.data.verdict !== 'errored' || wasDecidedByRule(last.data)))
    return events.length;
  const failed = events.find((event): event is Event<'model.failed'> => event.type === 'model.failed');
  if (!failed || needsFreshStart(failed.data)) return 0;
  return resumableCount(events.slice(0, failed.seq - 1), agent);
}

/**
 * A service that missed earlier reasoning would miss it again. A server that dropped messages may have begun to do so
 * before it showed. An overflow that has a count of tokens came with no error.
 */
const needsFreshStart = ({ cause: { code }, telemetry }: Data<'model.failed'>): boolean =>
  code === 'reasoning_lost' ||
  code === 'silent_truncation' ||
  (code === 'context_overflow' && !!telemetry?.promptTokens);
