import type { Event } from '../../events/event.ts';
import { exportLines } from '../../events/export.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import type { RuleName } from '../audit/checks/list.ts';
import { spread } from '../threads/spread.ts';
import type { Threads } from '../threads/threads.ts';
import { STREAM } from './audited-log.ts';
import { Coverage, type TransitionCoverage } from './coverage.ts';
import { stepsOf, type TrialName, trialNamesOf } from './random-trials.ts';
import { shrink } from './shrink.ts';
import type { TrialStep } from './steps.ts';
import type { FuzzTarget } from './target.ts';
import { play } from './trial.ts';
import { inWords } from './words.ts';

/** `steps` are in words. `log` is an export, in which `verify` finds the same rule broken. */
export type Counterexample = { rule: RuleName; message: string; steps: string[]; log: string };

export type FuzzResult = {
  seed: number;
  commands: number;
  /** How many writes took effect, by tool. */
  effects: Record<string, number>;
  violations: Counterexample[];
  transitions: TransitionCoverage;
};

/** Plays whole trials, at least one for each write, until it has tried `commands` steps or a rule is broken. */
export async function search(
  target: FuzzTarget,
  seed: number,
  commands: number,
  threads?: Threads,
): Promise<FuzzResult> {
  const coverage = new Coverage(MACHINES);
  const effects = new Map<string, number>();
  const violations: Counterexample[] = [];
  let tried = 0;
  let trials = 0;

  function* jobs(): Generator<TrialJob> {
    for (const trial of trialNamesOf(target)) yield { ...trial, withEvents: !coverage.isComplete };
  }

  for await (const { played, toolsApplied, broken, events } of spread(jobs(), trialPlayer(target, seed), threads)) {
    tried += played;
    trials++;
    for (const tool of toolsApplied) effects.set(tool, (effects.get(tool) ?? 0) + 1);
    if (broken) violations.push(await counterexample(target, broken.steps, broken.rule));
    else if (events) coverage.add(events);
    if (broken || (tried >= commands && trials >= target.writes.length)) break;
  }
  return { seed, commands: tried, effects: Object.fromEntries(effects), violations, transitions: coverage.transitions };
}

/** Events are slow to copy between threads, so they are asked for only until every transition is covered. */
type TrialJob = TrialName & { withEvents: boolean };

type TrialOutcome = {
  played: number;
  /** The tool of each effect. */
  toolsApplied: string[];
  broken?: { rule: RuleName; steps: TrialStep[] };
  events?: Event[];
};

export function trialPlayer(target: FuzzTarget, seed: number): (job: TrialJob) => Promise<TrialOutcome> {
  return async ({ withEvents, ...trial }) => {
    const steps = stepsOf(target, seed, trial);
    const { log, played } = await play(target, steps);
    return {
      played,
      toolsApplied: log.events.filter((event) => event.type === 'effect.applied').map(({ data }) => data.tool),
      broken: log.violation && { rule: log.violation.rule, steps: steps.slice(0, played) },
      events: withEvents ? log.events : undefined,
    };
  };
}

/** Shrinks steps that break a rule, and plays them once more for the log. */
export async function counterexample(target: FuzzTarget, found: TrialStep[], rule: RuleName): Promise<Counterexample> {
  const steps = await shrink(found, async (candidate) => {
    const { log, played } = await play(target, candidate);
    return log.violation?.rule === rule ? played : undefined;
  });
  // Narration adds events, and so shifts every position. A fault in checkpoints may then not show.
  let { log } = await play(target, steps, true);
  if (log.violation?.rule !== rule) ({ log } = await play(target, steps));
  let text = '';
  for await (const lines of exportLines(log.store, [{ stream: STREAM, version: log.head.seq }])) text += lines;
  const message = log.violation?.message ?? 'it did not happen again, so something is not deterministic';
  return { rule, message, steps: steps.map((step) => inWords(target, step)), log: text };
}
