import { seeded } from '../../scenarios/random.ts';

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
  return {
    below,
    shuffled,
    chance: (probability: number) => random() < probability,
    // The lists that callers give are never empty.
    pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item,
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
