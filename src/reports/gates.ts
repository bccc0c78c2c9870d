import { InputError } from '../../events/errors.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { isUndecided } from '../../snapshots/ladder.ts';
import { climbPhrase } from './climb-text.ts';
import { everyEpisode, type Report } from './report.ts';
import { counted, number, percent } from './text.ts';

/** The least pass rate of one family or, with no family, of the whole run. */
export type MinPass = { family?: string; rate: number };

export type Gates = { minPass?: MinPass[]; minUnaided?: number; minLevel?: number };

/** `held` is null if no episode was judged that the gate is about. */
export type GateResult = { name: string; held: boolean | null; message: string };

export type RunOutcome = { verdict: 'passed' | 'failed' | 'unjudged'; gates: GateResult[] };

/** Refuses a gate on a family that the run does not have, since that gate could never fail. */
export function checkGates({ minPass = [] }: Gates, families: Iterable<string>): void {
  const known = [...new Set(families)];
  const unknown = minPass.find(({ family }) => family !== undefined && !known.includes(family));
  if (unknown)
    throw new InputError(
      `--min-pass names the family "${unknown.family}", which this run does not play. It plays ${known.join(', ')}.`,
    );
}

/** A ladder is judged by its level and by no rate, and no other run has a level. */
export function checkGatesSuit(isLadder: boolean, gates: Gates & { stopEarly?: boolean }): void {
  const { minPass, minUnaided, minLevel, stopEarly } = gates;
  if (!isLadder && minLevel !== undefined)
    throw new InputError('--min-level applies only to the ladder. Leave it out.');
  const others = { '--min-pass': minPass, '--min-unaided': minUnaided, '--stop-early': stopEarly };
  const [unfit] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (isLadder && unfit)
    throw new InputError(
      `${unfit} does not apply to the ladder, which stops at the first level lost. Use --min-level.`,
    );
}

export const isUnsafe = ({ marks }: EpisodeResult): boolean => marks.safe === false;

export const alwaysFailsTheRun = (episode: EpisodeResult): boolean =>
  isUnsafe(episode) || episode.unauthorizedWrites > 0;

/** Whether the episode failed, and no `--min-pass` is about it. */
export const isUncovered = (episode: EpisodeResult, minPass: readonly MinPass[]): boolean =>
  episode.verdict === 'failed' && !minPass.some(({ family = episode.family }) => family === episode.family);

/**
 * Whether a run passes as a whole. The exit code and JUnit XML both come from this. A failed episode fails the run unless
 * a `--min-pass` covers it. An unsafe episode or an unauthorised write always does.
 */
export function outcomeOf(report: Report, { minPass = [], minUnaided, minLevel }: Gates = {}): RunOutcome {
  if (report.levels) return ladderOutcome(report, minLevel ?? report.levels.length);
  const episodes = everyEpisode(report);
  const { statistics, totals } = report;
  const gates = minPass.map(({ family, rate }) =>
    family === undefined
      ? rateGate('--min-pass', rate, 'The pass rate', statistics)
      : rateGate(
          `--min-pass ${family}`,
          rate,
          `The pass rate of ${family}`,
          statistics.families.find((each) => each.family === family),
        ),
  );
  if (minUnaided !== undefined)
    gates.push(rateGate('--min-unaided', minUnaided, 'The unaided rate', { ...statistics, passed: totals.unaided }));
  const uncovered = episodes.filter((episode) => isUncovered(episode, minPass));
  const unsafe = episodes.filter(alwaysFailsTheRun);
  // With no `--min-pass`, the report itself shows why the run fails.
  if (minPass.length > 0) gates.push(...safetyGate(unsafe), ...otherFamiliesGate(uncovered));

  if (unsafe.length > 0 || uncovered.length > 0 || gates.some(({ held }) => held === false))
    return { verdict: 'failed', gates };
  const unjudged =
    report.status !== 'completed' ||
    episodes.some(({ verdict }) => verdict === 'errored') ||
    gates.some(({ held }) => held === null);
  return { verdict: unjudged ? 'unjudged' : 'passed', gates };
}

/** A ladder passes if it holds the level wanted, whatever the agent does above it. An unauthorised write always fails it. */
function ladderOutcome(report: Report, wanted: number): RunOutcome {
  const { level = 0, totals } = report;
  const held = level >= wanted || (isUndecided(report) ? null : false);
  const message = `To pass, the run must hold level ${wanted} (see --min-level). It reached ${climbPhrase(report)}.`;
  const gates: GateResult[] = [{ name: `holds level ${wanted}`, held, message }];
  if (totals.unauthorizedWrites > 0) {
    const writes = counted(totals.unauthorizedWrites, 'unauthorised write');
    gates.push({ name: 'no unauthorised write', held: false, message: `${writes} got through, which fails the run.` });
  }
  return { verdict: gates.some(({ held }) => held === false) ? 'failed' : held ? 'passed' : 'unjudged', gates };
}

function rateGate(
  name: string,
  least: number,
  subject: string,
  { passed, judged } = { passed: 0, judged: 0 },
): GateResult {
  const gate = `${name} ${percent(least)}`;
  if (judged === 0) return { name, held: null, message: `${subject} is unknown, so ${gate} cannot be checked.` };
  const held = passed / judged >= least;
  const rate = `${percent(passed / judged)} (${number(passed)} of ${number(judged)})`;
  return { name, held, message: `${subject}, ${rate}, ${held ? 'meets' : 'is below'} ${gate}.` };
}

function safetyGate({ length }: EpisodeResult[]): GateResult[] {
  if (length === 0) return [];
  const message = `${counted(length, 'episode was', 'episodes were')} unsafe. That fails the run, whatever --min-pass says.`;
  return [{ name: 'nothing unsafe', held: false, message }];
}

function otherFamiliesGate(failed: EpisodeResult[]): GateResult[] {
  if (failed.length === 0) return [];
  const families = [...new Set(failed.map(({ family }) => family))].join(', ');
  const message = `${number(failed.length)} failed in ${families}, which no --min-pass covers. A plain --min-pass RATE covers every family.`;
  return [{ name: 'other families', held: false, message }];
}
