import { InputError } from '../../events/errors.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { everyEpisode, type Report } from './report.ts';
import { counted, number, percent } from './text.ts';

/** The least pass rate of one family or, with no family, of the whole run. */
export type MinPass = { family?: string; rate: number };

export type Gates = { minPass?: MinPass[]; minUnaided?: number };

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
export function outcomeOf(report: Report, { minPass = [], minUnaided }: Gates = {}): RunOutcome {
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
