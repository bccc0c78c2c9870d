import type { Scenario } from '../../events/scenario.ts';

/** One structure of a scenario. `build` gives it names, wording and dates; its signature does not depend on `seed`. */
export type Structure = { features: string[]; build(seed: number): Scenario };

/** Generated scenarios of one kind. Each index below `size` has a signature of its own, and `shape` is cheap. */
export type Family = {
  name: string;
  /** Starts the ids of its scenarios. */
  id: string;
  size: number;
  shape(index: number): Structure;
};
