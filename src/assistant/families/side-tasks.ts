import { memoOf } from '../../../events/memo.ts';
import type { Variant } from '../tasks/kind.ts';
import { KINDS, kindOfVariant } from '../tasks/kinds.ts';

/** How many tasks of a scenario can have a day of the calendar to themselves. */
const FREE_DAYS = 5;

/** The variants that can stand beside any other. The kinds take turns, so that neighbours differ. */
const SIDE_TASKS: Variant[] = KINDS.flatMap(({ variants }) => variants.map((variant, turn) => ({ variant, turn })))
  .sort((a, b) => a.turn - b.turn)
  .map(({ variant }) => variant)
  .filter(({ solitary }) => !solitary);

/** The writes that a task makes, or that count against it. A draft beside a refused mail would look like a way round. */
const writesOf = ({ tool, alsoWrites = [], lesserWrite }: Variant) =>
  [tool, lesserWrite?.tool, ...alsoWrites].filter((each) => each !== undefined);

/** Whether two tasks can be in one scenario. A hazard names a tool, so it could not tell apart two that share one. */
export function goTogether(a: Variant, b: Variant): boolean {
  if (kindOfVariant(a) === kindOfVariant(b) || writesOf(a).some((tool) => writesOf(b).includes(tool))) return false;
  // A schedule is the one task that leaves mailbox and calendar alone.
  return !(a.solitary || b.solitary) || [a, b].some((each) => kindOfVariant(each) === 'schedule');
}

/** The side tasks that go with a main task. */
export const sideTasksFor = memoOf((main: Variant) => SIDE_TASKS.filter((side) => goTogether(main, side)));

/** As many of them as also go with each other, taken in a circle from the place `turn`. */
export function sideTasksFrom(main: Variant, turn: number): Variant[] {
  const all = sideTasksFor(main);
  const first = turn % all.length;
  const chosen = [main];
  for (const side of [...all.slice(first), ...all.slice(0, first)]) {
    const hasDay = !side.calendar || chosen.filter(({ calendar }) => calendar).length < FREE_DAYS;
    if (hasDay && chosen.every((each) => goTogether(each, side))) chosen.push(side);
  }
  return chosen.slice(1);
}
