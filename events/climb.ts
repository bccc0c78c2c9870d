import { z } from 'zod';
import { count } from './fields.ts';
import { cause } from './model-events.ts';

/** One level of a ladder run: the ids of its scenarios, and how many of them must pass. */
export const plannedLevel = z.strictObject({
  name: z.string(),
  scenarios: z.array(z.string()).min(1),
  needed: z.int().positive(),
});
export type PlannedLevel = z.infer<typeof plannedLevel>;

const levelResult = z.strictObject({
  level: count,
  name: z.string(),
  /** A level is `undecided` if errors or an interruption left it neither held nor lost. */
  outcome: z.enum(['held', 'lost', 'undecided', 'not reached']),
  scenarios: count,
  needed: count,
  passed: count,
  failed: count,
  errored: count,
  /** The episodes that lost the level. */
  lostBy: z.array(z.strictObject({ id: z.string(), unsafe: z.boolean(), cause: cause.optional() })).optional(),
});
export type LevelResult = z.infer<typeof levelResult>;

/** How far a ladder run got. `level` is the highest level held, or 0. Other runs have neither field. */
export const climb = z.strictObject({ level: count.optional(), levels: z.array(levelResult).optional() });
export type Climb = z.infer<typeof climb>;
