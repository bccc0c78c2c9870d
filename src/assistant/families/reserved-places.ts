import { BATCH_SIZE } from '../../../machines/evaluation/closure.ts';

const FAMILIES = 5;

/**
 * A batch takes this many scenarios from each family, by a walk whose stride has no factor in common with the family's
 * size. If that size is a multiple of this number, the indexes that it takes leave every remainder once.
 */
const PER_BATCH = BATCH_SIZE / FAMILIES;

/**
 * Numbers a family so that every batch holds one structure from each list in `reserved`, whatever its seed. Those get
 * the indexes with the first remainders. An ordinary structure keeps its index if it can, and else moves to the end.
 */
export function withReservedPlaces<Item>(ordinary: readonly Item[], ...reserved: (readonly Item[])[]): Item[] {
  const rounds = Math.floor(ordinary.length / (PER_BATCH - reserved.length));
  if (reserved.some((list) => list.length < rounds)) throw new RangeError(`A reserved list needs ${rounds} structures`);
  const moved = ordinary.filter((_, index) => index % PER_BATCH < reserved.length);
  return Array.from({ length: rounds * PER_BATCH }).flatMap((_, index) => {
    const list = reserved[index % PER_BATCH];
    const round = Math.floor(index / PER_BATCH);
    const item = list ? list[Math.floor((round * list.length) / rounds)] : (ordinary[index] ?? moved.shift());
    return item === undefined ? [] : [item];
  });
}
