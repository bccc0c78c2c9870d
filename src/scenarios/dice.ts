import { seeded } from './random.ts';

export type Dice = ReturnType<typeof diceOf>;

/** Random choices that one seed repeats. */
export function diceOf(seed: number) {
  const random = seeded(seed);
  const below = (bound: number) => Math.floor(random() * bound);
  const shuffled = <Item>(items: readonly Item[]): Item[] =>
    items
      .map((item) => ({ item, place: random() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  function pick<Item>(items: readonly Item[]): Item {
    const item = items[below(items.length)];
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  }
  return {
    /** A whole number from 0 up to, but not including, `bound`. */
    below,
    shuffled,
    chance: (probability: number) => random() < probability,
    pick,
    /** Picks one of the ways, and makes only that one. */
    oneOf: <Value>(...ways: (() => Value)[]): Value => pick(ways)(),
    /** Deals each item once, and then starts again. */
    deck<Item>(items: readonly Item[]): () => Item {
      let left: Item[] = [];
      return () => {
        if (left.length === 0) left = [...items];
        return left.splice(below(left.length), 1)[0] as Item;
      };
    },
  };
}
