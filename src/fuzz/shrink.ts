import type { TrialStep } from './steps.ts';

/** The fields that a step cannot do without. */
const NEEDED = new Set(['do', 'job', 'ms', 'moves', 'order']);

/**
 * Shortens and simplifies steps while they still fail. `failsAfter` answers how many of them it took to fail, if they did.
 * fast-check's own shrinking drops single steps only, and stops where two, such as a request and its grant, must go together.
 */
export async function shrink(
  steps: TrialStep[],
  failsAfter: (steps: TrialStep[]) => Promise<number | undefined>,
): Promise<TrialStep[]> {
  let best = steps;
  const attempt = async (candidate: TrialStep[]) => {
    const played = await failsAfter(candidate);
    if (played !== undefined) best = candidate.slice(0, played);
    return played !== undefined;
  };
  for (let size = best.length >> 1; size > 0; size >>= 1) {
    for (let at = 0; at < best.length; ) if (!(await attempt(best.toSpliced(at, size)))) at += size;
  }
  for (let before: TrialStep[] = []; before !== best; ) {
    before = best;
    for (const candidate of simpler(best)) if (await attempt(candidate)) break;
  }
  return best;
}

function* simpler(steps: TrialStep[]): Generator<TrialStep[]> {
  for (const at of steps.keys()) yield steps.toSpliced(at, 1);
  for (const [at, step] of steps.entries()) {
    for (const plainer of plainerThan(step)) yield steps.with(at, plainer);
    if (step.do === 'race') for (const move of step.moves) yield steps.with(at, move);
  }
  for (let last = 1; last < steps.length; last++) {
    for (let first = 0; first < last; first++) {
      yield steps.toSpliced(last, 1).toSpliced(first, 1);
      if (last - first > 1) yield steps.toSpliced(first, last - first + 1);
    }
  }
}

function* plainerThan<S extends TrialStep>(step: S): Generator<S> {
  for (const [field, value] of Object.entries(step)) {
    if (value && !NEEDED.has(field)) yield { ...step, [field]: undefined };
  }
  if (step.do !== 'race') return;
  for (const [at, move] of step.moves.entries()) {
    for (const plainer of plainerThan(move)) yield { ...step, moves: step.moves.with(at, plainer) };
  }
}
