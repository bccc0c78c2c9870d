import { BATCH_SIZE } from '../../../machines/evaluation/closure.ts';
import { evenlySpaced } from './even-mix.ts';

const FAMILIES = 5;

/**
 * A batch takes this many scenarios from each family, by a walk whose stride has no factor in common with the family's
 * size. If that size is a multiple of this number, the indexes that it takes leave every remainder once.
 */
const PER_BATCH = BATCH_SIZE / FAMILIES;

/**
 * Numbers a family so that every batch holds one structure from each list in `reserved`, whatever its seed. Those get
 * the indexes with the first remainders. The family ends when one of the lists does.
 */
export function withReservedPlaces<Item>(ordinary: readonly Item[], ...reserved: (readonly Item[])[]): Item[] {
  const others = PER_BATCH - reserved.length;
  const rounds = Math.min(Math.floor(ordinary.length / others), ...reserved.map(({ length }) => length));
  const chosen = reserved.map((list) => evenlySpaced(list, rounds));
  return Array.from({ length: rounds }).flatMap((_, round) => [
    ...chosen.flatMap((list) => list.slice(round, round + 1)),
    ...ordinary.slice(round * others, (round + 1) * others),
  ]);
}
