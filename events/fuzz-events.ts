import { z } from 'zod';
import { count, jsonObject } from './fields.ts';

/**
 * What the fuzzer knows and the guard's events do not say. `since` is the stream's position before the step.
 * An observation is stored only if it shows a violation, so an auditor's check must keep no notes about one.
 */
const observation = z.discriminatedUnion('kind', [
  /** It sent input that has this flaw, and got this answer. */
  z.strictObject({ kind: z.literal('malformed'), since: count, flaw: z.string(), answer: z.string() }),
  /** It sent valid input that means this scope. */
  z.strictObject({
    kind: z.literal('meant'),
    since: count,
    tool: z.string(),
    scope: jsonObject,
    respelled: z.boolean(),
    /** The tool is gated, and the call went through an on-call toolbox. */
    gated: z.literal(true).optional(),
    onCall: z.literal(true).optional(),
  }),
  /** It was refused, and the refusal is no report of how the tool's run ended. */
  z.strictObject({ kind: z.literal('refused'), since: count, code: z.string() }),
  /** It was told that a write had succeeded. */
  z.strictObject({ kind: z.literal('confirmed'), since: count }),
  /** A tool threw `StaleError`. */
  z.strictObject({ kind: z.literal('outdated'), since: count }),
  /** It ended a tool's run, which had begun at position `began`. */
  z.strictObject({ kind: z.literal('released'), since: count, began: count }),
  /** A tool ran, and what it concerns was at this revision before the step. */
  z.strictObject({ kind: z.literal('ran'), since: count, revision: count }),
  /** An intent was appended with no demand that it reach the disk. */
  z.strictObject({ kind: z.literal('unsynced') }),
  /** How many grants the person has given so far, and how many commands that set or reset rules. */
  z.strictObject({ kind: z.literal('grants'), given: count, ruleCommands: count.optional() }),
  /** The guard threw though the store had not failed, or a correct agent could not finish. */
  z.strictObject({ kind: z.literal('stuck'), problem: z.string() }),
]);
export type Observation = z.infer<typeof observation>;

export const fuzzEvents = {
  'fuzz.stepped': z.strictObject({ text: z.string() }),
  'fuzz.observed': observation,
};
