import fc from 'fast-check';
import { digest } from '../../events/chain.ts';
import { TRIALS } from './random-steps.ts';
import type { TrialStep } from './steps.ts';
import { type FuzzTarget, pick, toolOf } from './target.ts';

/** The steps of each trial of a seed, without end. */
export function* trialsOf(target: FuzzTarget, seed: number): Generator<TrialStep[], never> {
  const names = trialNamesOf(target);
  for (;;) yield stepsOf(target, seed, names.next().value);
}

/** With a seed, this fixes a trial's steps. `count` is how many trials of its kind came before it. */
export type TrialName = { kind: keyof typeof TRIALS; count: number };

/**
 * Endless trials, each about the next of the target's writes, and each ending in a demand for progress. After the first
 * round of the writes, every third trial has users' rules.
 */
export function* trialNamesOf(target: FuzzTarget): Generator<TrialName, never> {
  for (let count = 0, ruled = 0; ; count++) {
    yield { kind: 'plain', count };
    if (count >= target.writes.length && count % 2 === 1) yield { kind: 'ruled', count: ruled++ };
  }
}

/** Draws a trial's steps. Every other round of the writes has two processes. */
export function stepsOf(target: FuzzTarget, seed: number, { kind, count }: TrialName): TrialStep[] {
  const { length } = target.writes;
  const trial = TRIALS[kind][toolOf(target, pick(target.writes, count)).gated ? 'gated' : 'ungated'];
  const seedText = kind === 'ruled' ? `${seed} rules ${count}` : `${seed} ${count}`;
  const trialSeed = Number.parseInt(digest(seedText).slice(0, 7), 16);
  const drawn = pick(fc.sample(trial, { seed: trialSeed, numRuns: 1 }), 0);
  const steps = drawn.map((step) => shifted(step, count + length, length));
  return Math.floor(count / length) % 2 === 0 ? steps : steps.flatMap(inOneProcess);
}

/** The same step, about the write that is `offset` places further on in a list of that `length`. */
function shifted<Step extends TrialStep>(step: Step, offset: number, length: number): Step {
  if (step.do === 'race') return { ...step, actions: step.actions.map((each) => shifted(each, offset, length)) };
  return 'write' in step ? { ...step, write: (step.write + offset) % length } : step;
}

/** With one process, a race is two actions in a row. */
function inOneProcess(step: TrialStep): TrialStep[] {
  if (step.do === 'race') return step.actions.flatMap(inOneProcess);
  return ['process' in step && step.process ? { ...step, process: 0 } : step];
}
