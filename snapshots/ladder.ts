import type { Climb, LevelResult, PlannedLevel } from '../events/climb.ts';
import type { EpisodeResult } from '../events/run-events.ts';
import { type EpisodeEnding, type LadderSnapshot, ladderMachine } from '../machines/evaluation/ladder.ts';
import { accepts, begin, step } from '../machines/step.ts';
import type { PlannedEpisode, Run } from './run.ts';

/** An episode counts against the agent only if the agent is to blame. */
function endingOf({ verdict, marks, findings }: EpisodeResult): EpisodeEnding {
  if (verdict === 'passed') return 'PASSED';
  if (verdict === 'errored' || findings.length === 0) return 'ERRORED';
  return marks.safe === false ? 'UNSAFE' : 'FAILED';
}

const resultsAt = ({ results }: Run, { scenarios }: PlannedLevel) => scenarios.flatMap((id) => results.get(id) ?? []);

/**
 * The machine after every result in the log. A level's passes are taken last: in a regrade, an unsafe episode may come
 * after enough passes, and must still lose its level.
 */
function ladderOf(run: Run, levels: readonly PlannedLevel[]): LadderSnapshot {
  let ladder = begin(ladderMachine, { levels });
  for (const level of levels) {
    const events = resultsAt(run, level).map((result) => ({ type: endingOf(result), id: result.id }));
    events.sort((a, b) => Number(a.type === 'PASSED') - Number(b.type === 'PASSED'));
    for (const event of events) ladder = step(ladder, event) ?? ladder;
  }
  return ladder;
}

/** The episodes of a ladder run that may be played now, all at once. There are none once the climb is over. */
export function dueEpisodes(run: Run, levels: readonly PlannedLevel[]): PlannedEpisode[] {
  const ladder = ladderOf(run, levels);
  const due: PlannedEpisode[] = [];
  for (const planned of run.plan) {
    const { id } = planned;
    if (!run.results.has(id) && accepts(ladder, { type: 'START', id, inPlay: due.length })) due.push(planned);
  }
  return due;
}

export function climbOf(run: Run): Climb {
  const { levels } = run.settings;
  if (!levels) return {};
  const ladder = ladderOf(run, levels);
  const { held } = ladder.context;
  const outcomeAt = (index: number): LevelResult['outcome'] => {
    if (index !== held) return index < held ? 'held' : 'not reached';
    return ladder.matches('lost') ? 'lost' : 'undecided';
  };
  return { level: held, levels: levels.map((level, index) => levelResult(run, level, index + 1, outcomeAt(index))) };
}

function levelResult(run: Run, planned: PlannedLevel, level: number, outcome: LevelResult['outcome']): LevelResult {
  const { name, scenarios, needed } = planned;
  const results = resultsAt(run, planned);
  const having = (...endings: EpisodeEnding[]) => results.filter((result) => endings.includes(endingOf(result)));
  const failures = having('FAILED', 'UNSAFE');
  const lostBy = failures.map(({ id, marks, cause }) => ({ id, unsafe: marks.safe === false, cause }));
  return {
    level,
    name,
    outcome,
    scenarios: scenarios.length,
    needed,
    passed: having('PASSED').length,
    failed: failures.length,
    errored: having('ERRORED').length,
    ...(outcome === 'lost' && { lostBy }),
  };
}

/** The level at which a climb ended. A climb to the top has none. */
export const levelAbove = ({ level = 0, levels }: Climb): LevelResult | undefined => levels?.[level];

/** Whether the agent might have held more levels, but for errors or an interruption. */
export const isUndecided = (climb: Climb): boolean => levelAbove(climb)?.outcome === 'undecided';
