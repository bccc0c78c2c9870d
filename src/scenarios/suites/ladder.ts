import type { PlannedLevel } from '../../../events/climb.ts';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { World } from '../../harness/world.ts';
import { batchOf } from './batch.ts';
import { levelsOf } from './world-suites.ts';

export const LADDER = 'ladder';

/** One slip may be bad luck. With two allowed, a flaw that two scenarios test would get through. */
const FAILURES_ALLOWED = 1;

/** Every run plays the same ladder unless a seed is given, so that levels can be compared. */
const DEFAULT_SEED = 0;

/** The whole ladder is planned at the start, so that a resume needs only the log. Most runs play just a part of it. */
export async function ladderPlan(world: World, seed = DEFAULT_SEED) {
  const scenarios: Scenario[] = [];
  const levels: PlannedLevel[] = [];
  for (const { name, families, count } of await levelsOf(world)) {
    const batch = [...batchOf(families, seed, count)];
    scenarios.push(...batch);
    levels.push({ name, scenarios: batch.map(({ id }) => id), needed: Math.max(1, count - FAILURES_ALLOWED) });
  }
  return { scenarios, levels, batch: { seed, count: scenarios.length } };
}

/** The ladder chooses what to play and when to stop, so it goes with no other suite, and with no option that does that. */
export function checkLadderOptions(world: World, sources: readonly unknown[], options: Record<string, unknown>): void {
  if (!world.suites?.ladder || !world.suites.complete)
    throw new InputError(`The world "${world.name}" has no ladder. Name its scenario files.`);
  if (sources.some((source) => source !== LADDER))
    throw new InputError('The ladder is a run of its own. Name no other suite or scenario beside it.');
  const unfit = ['only', 'count', 'repeat', 'budget'].find((option) => options[option] !== undefined);
  if (unfit)
    throw new InputError(
      `--${unfit} does not apply to the ladder, which plays each level until it is decided. Leave it out, or name one scenario by its id.`,
    );
}
