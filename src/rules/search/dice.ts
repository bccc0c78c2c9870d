import { pick } from '../../fuzz/target.ts';
import { seeded } from '../../scenarios/random.ts';

/** Seeded choices. */
export type Dice = {
  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number;
  chance(share: number): boolean;
  pick<T>(items: readonly T[]): T;
  /** Picks one of the ways, and makes only that one. */
  oneOf<T>(...ways: (() => T)[]): T;
};

export function diceOf(...seeds: number[]): Dice {
  const random = seeded(...seeds);
  const below = (count: number) => Math.floor(random() * count);
  const pickOne = <T>(items: readonly T[]) => pick(items, below(items.length));
  return { below, chance: (share) => random() < share, pick: pickOne, oneOf: (...ways) => pickOne(ways)() };
}
