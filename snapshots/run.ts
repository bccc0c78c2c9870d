import { LogError } from '../events/errors.ts';
import type { Event } from '../events/event.ts';
import type { Cause } from '../events/model-events.ts';
import type { EpisodeResult, RunSettings } from '../events/run-events.ts';
import type { Scenario } from '../events/scenario.ts';
import { RUNS } from '../events/streams.ts';

/** `plannedAt` is the position of the `run.planned` event that holds the scenario. */
export type PlannedEpisode = { id: string; scenario: Scenario; plannedAt: number; adaptive?: true };

export type Run = {
  id: string;
  settings: RunSettings;
  startedAt: number;
  endedAt: number;
  /** The periods between an interruption and the next resume. */
  pauses: [number, number][];
  plan: PlannedEpisode[];
  results: Map<string, EpisodeResult>;
  /** A run that is still going, or was killed, has not completed, and so counts as interrupted. */
  status: 'completed' | 'interrupted';
  cause?: Cause;
  resumed?: true;
  /** A text was erased from it, so its episodes are no longer quite what was played. */
  erased?: true;
};

/** Folds in place, since a run may hold a hundred thousand results. Verdicts are events, so no machine runs. */
export function applyToRun(run: Run | undefined, event: Event): Run {
  if (!run && event.type === 'run.started') {
    const { format: _, ...settings } = event.data;
    const id = event.stream.slice(RUNS.length);
    return {
      id,
      settings,
      startedAt: event.at,
      endedAt: event.at,
      pauses: [],
      plan: [],
      results: new Map(),
      status: 'interrupted',
      ...(event.erased && { erased: true }),
    };
  }
  const illegal = (why: string) => new LogError(event, `illegal transition: ${event.type} ${why}`);
  if (!run) throw illegal('comes before the run has started');
  if (run.status === 'completed') throw illegal('comes after the run has completed');
  if (event.type === 'run.resumed') run.pauses.push([run.endedAt, event.at]);
  run.endedAt = event.at;
  switch (event.type) {
    case 'run.planned': {
      const { scenario, repeat, adaptive } = event.data;
      for (let nth = 1; nth <= repeat; nth++) {
        const id = nth === 1 ? scenario.id : `${scenario.id}.${nth}`;
        run.plan.push({ id, scenario, plannedAt: event.seq, adaptive });
      }
      break;
    }
    case 'run.scored':
      if (run.results.has(event.data.id)) throw illegal(`scores ${event.data.id} a second time`);
      run.results.set(event.data.id, event.data);
      break;
    case 'run.interrupted':
      run.cause = event.data.cause;
      break;
    case 'run.resumed':
      run.cause = undefined;
      run.resumed = true;
      break;
    case 'run.completed':
      run.status = 'completed';
      break;
    default:
      throw illegal('has no place in a run');
  }
  return run;
}

/** Removes the telemetry, which is most of a result's size. Use it before a fold that does not need telemetry. */
export const withoutTelemetry = (event: Event): Event =>
  event.type === 'run.scored' ? { ...event, data: { ...event.data, calls: [] } } : event;

/** The code of the cause with which `--stop-early` interrupts a run. */
export const CERTAIN_TO_FAIL = 'certain_to_fail';

export const wasStoppedEarly = ({ cause }: Pick<Run, 'cause'>): boolean => cause?.code === CERTAIN_TO_FAIL;

export const familiesIn = ({ plan }: Run): string[] => plan.map(({ scenario }) => scenario.family);
