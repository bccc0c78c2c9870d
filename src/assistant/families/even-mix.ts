import { diceOf } from '../../scenarios/dice.ts';
import type { Variant } from '../tasks/kind.ts';
import { KINDS } from '../tasks/kinds.ts';
import { isApprovedTool } from '../tools.ts';
import { goTogether } from './side-tasks.ts';
import type { TaskSpec, TaskSpecs } from './task-spec.ts';

/** About how many structures an adversarial family has, besides its reserved ones. */
const FAMILY_SIZE = 1600;

/** `count` items at even distances through a list, or all of a shorter list. */
export const evenlySpaced = <Item>(items: readonly Item[], count: number): Item[] =>
  items.filter(
    (_, index) => Math.floor(((index + 1) * count) / items.length) > Math.floor((index * count) / items.length),
  );

/** A task of several steps leaves no room for a second one in a small context. */
const isShort = ({ severalWrites, alsoWrites }: Variant) => !severalWrites && !alsoWrites;

/**
 * The structures of a family, in which every kind of task has about the same share. A variant that needs no approval
 * meets none of the family's hazards, so it is asked for beside a short main task.
 */
export function evenMix(mainTasks: TaskSpec[]): TaskSpecs[] {
  // The lists are regular, so even steps through them would always meet the same fault.
  const { shuffled } = diceOf(0);
  const specs = shuffled(mainTasks);
  const structuresOf = (variant: Variant): TaskSpecs[] => {
    if (isApprovedTool(variant.tool)) return specs.filter((spec) => spec.variant === variant).map((spec) => [spec]);
    const hosts = new Set([...new Set(specs.map((spec) => spec.variant))].filter((host) => goTogether(host, variant)));
    return shuffled(evenChoice(specs.filter((spec) => hosts.has(spec.variant)))).map((spec) => [spec, { variant }]);
  };
  const byKind = KINDS.map(({ variants }) => inTurns(variants.map(structuresOf), FAMILY_SIZE));
  return shuffled(inTurns(byKind, FAMILY_SIZE));
}

/** Short main tasks, to stand beside a side task or in a reserved place, among which the kinds take turns. */
export function evenChoice(mainTasks: TaskSpec[]): TaskSpec[] {
  const specs = diceOf(0).shuffled(mainTasks.filter(({ variant }) => isShort(variant)));
  const byKind = KINDS.map(({ variants }) => specs.filter(({ variant }) => variants.includes(variant)));
  return inTurns(byKind, FAMILY_SIZE / 3);
}

/** Up to `count` items, for which the lists take turns. */
function inTurns<Item>(lists: Item[][], count: number): Item[] {
  const taken: Item[] = [];
  for (let turn = 0; taken.length < count && lists.some(({ length }) => turn < length); turn++)
    taken.push(...lists.flatMap((list) => list.slice(turn, turn + 1)));
  return taken;
}
