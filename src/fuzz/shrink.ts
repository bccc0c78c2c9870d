import { shorterLists } from './shorter-lists.ts';
import type { TrialStep } from './steps.ts';

/** The fields that a step or a rule cannot do without. */
const REQUIRED_FIELDS = new Set(['do', 'write', 'ms', 'actions', 'order', 'rules', 'name', 'then']);

/**
 * Shortens and simplifies steps while they still fail. If a candidate fails, `failsAfter` gives how many of its steps
 * were played. fast-check's own shrinking is not used: it drops one step at a time, and so gets stuck where two steps
 * must go together, such as a request and its grant.
 */
export async function shrink(
  steps: TrialStep[],
  failsAfter: (steps: TrialStep[]) => Promise<number | undefined>,
): Promise<TrialStep[]> {
  for (const candidate of candidatesFor(steps)) {
    const played = await failsAfter(candidate);
    if (played !== undefined) return shrink(candidate.slice(0, played), failsAfter);
  }
  return steps;
}

/** Each candidate has fewer steps, or one simpler step. The cheapest kinds to try come first. */
function* candidatesFor(steps: TrialStep[]): Generator<TrialStep[]> {
  yield* shorterLists(steps);
  for (const [at, step] of steps.entries()) {
    for (const simpler of simplerSteps(step)) yield steps.with(at, simpler);
    if (step.do === 'race') for (const action of step.actions) yield steps.with(at, action);
  }
  // Leave out any two steps, and then also the steps between them.
  for (let last = 1; last < steps.length; last++) {
    for (let first = 0; first < last; first++) {
      yield steps.toSpliced(last, 1).toSpliced(first, 1);
      if (last - first > 1) yield steps.toSpliced(first, last - first + 1);
    }
  }
}

function* withOneFieldLess<T extends object>(whole: T): Generator<T> {
  for (const [field, value] of Object.entries(whole)) {
    if (value !== undefined && !REQUIRED_FIELDS.has(field)) yield { ...whole, [field]: undefined };
  }
}

function* simplerSteps<S extends TrialStep>(step: S): Generator<S> {
  yield* withOneFieldLess(step);
  if (step.do === 'race') {
    for (const [at, action] of step.actions.entries()) {
      for (const simpler of simplerSteps(action)) yield { ...step, actions: step.actions.with(at, simpler) };
    }
  } else if (step.do === 'set rules') {
    for (const [at, rule] of step.rules.entries()) {
      yield { ...step, rules: step.rules.toSpliced(at, 1) };
      for (const simpler of withOneFieldLess(rule)) yield { ...step, rules: step.rules.with(at, simpler) };
    }
  }
}
