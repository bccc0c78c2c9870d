import type { z } from 'zod';
import type { Scenario } from '../../events/scenario.ts';

/**
 * The structure of a scenario, without its details. `build` adds names, wording and dates. The scenario's signature is
 * the same for every `seed`.
 */
export type ScenarioStructure<Built = Scenario> = { features: string[]; build(seed: number): Built };

/** Generated scenarios of one kind. Each index below `size` has a signature of its own, and `shape` is cheap. */
export type Family<Built = Scenario> = {
  name: string;
  /** The prefix of its scenarios' ids. The default is `name`, with `deep-` in front in the deep suite. */
  id?: string;
  size: number;
  shape(index: number): ScenarioStructure<Built>;
};

/** One level of a ladder. Its families take turns until it has `count` scenarios. */
export type Level = { name: string; count: number; families: readonly Family[] };

type Lazy<Value> = () => Value | Promise<Value>;

/** A world's own suites. Each function is called only when its suite is asked for, so it may import what it needs. */
export type Suites = {
  /** Raise it when a scenario changes, so that closure never mixes evidence from two versions. By default it is 1. */
  version?: number;
  /** Files, folders, or scenarios written as in a file. */
  canonical?: Lazy<readonly (string | object)[]>;
  /** Their `build` gives a scenario written as in a file. */
  adversarial?: Lazy<readonly Family<object>[]>;
  deep?: Lazy<readonly Family<object>[]>;
  /** The levels, from the easiest. Their families give finished scenarios, so it needs `complete`. */
  ladder?: Lazy<readonly Level[]>;
  /** Set by the built-in world, whose suites give finished `Scenario`s that need no reading or checking. */
  complete?: true;
  /** With `complete`: the schema that made their states. A world with another schema reads them again. */
  state?: z.ZodType;
  /** Set by the built-in world, for a regrade of a scenario that only version 1 generated. */
  withTodaysStages?(old: Scenario): Promise<Scenario>;
};
