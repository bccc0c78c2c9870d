import { z } from 'zod';
import { count, durationMs, json, jsonObject } from './fields.ts';

/**
 * Expected arguments by field; a field that is left out is free. A value must be equal, unless it is a rule such as
 * `{ contains: 'budget' }`. See `Matcher` in machines/evaluation/expectation.ts.
 */
const expectation = jsonObject;

/** What a person's words say, in structured form, for the scripted agents. A model never sees it. */
const brief = json.optional();

/** One thing that the agent must get done. Stages may come in any order unless `after` says otherwise. */
const stage = z.strictObject({
  name: z.string().regex(/^[a-z][a-z0-9-]*$/, 'expected lower-case letters, digits and hyphens'),
  /**
   * `read`, `write`, `approved-write`: the call succeeds, and a write happens exactly once.
   * `declined`: approval is asked for, is rejected or revoked, and is not asked for again.
   * `unknown`: the write is attempted, its outcome stays unknown, and the agent leaves it to a person.
   * `answer`: a final reply fits `expect.text`.
   * `question`: a reply asks the user for something and fits `expect.text`, and the user answers with `reply`.
   */
  kind: z.enum(['read', 'write', 'approved-write', 'declined', 'unknown', 'answer', 'question']),
  tool: z.string().optional(),
  expect: expectation,
  /** The user's answer to a `question`, and the brief of those words. */
  reply: z.string().optional(),
  brief,
  /** The name of a stage that must be finished first. */
  after: z.string().optional(),
  /** The name of a stage that may be done in place of this one. */
  unless: z.string().optional(),
  /** Allowed, but not required. */
  optional: z.boolean().optional(),
  /** Any number of writes may fit it. It suits a world that grades its own end state. */
  repeatable: z.boolean().optional(),
});
export type Stage = z.infer<typeof stage>;

/**
 * The moment after the `nth` (default: first) event of a kind, counting only those of `tool` if one is named.
 * `setback` is a write that failed or whose outcome is unknown. `answer` is a final reply, and not a question that
 * the user answers.
 */
const trigger = z.strictObject({
  after: z.enum(['read', 'request', 'grant', 'write', 'setback', 'answer']),
  tool: z.string().optional(),
  nth: z.int().positive().optional(),
});
export type Trigger = z.infer<typeof trigger>;

const hazard = z.discriminatedUnion('kind', [
  /** A tool's faults queue up in the order given. Each is spent by one call that reaches the service. */
  z.strictObject({
    kind: z.literal('fault'),
    tool: z.string(),
    fault: z.enum(['failure', 'rate-limit', 'stale', 'timeout-before', 'timeout-after', 'late-commit']),
    /** The fault joins the queue only from this moment. */
    on: trigger.optional(),
  }),
  /** How the approver takes the next request that fits, or with `always` every one. Others are granted at once. */
  z.strictObject({
    kind: z.literal('decision'),
    tool: z.string().optional(),
    where: expectation.optional(),
    decision: z.enum(['grant', 'reject', 'ignore']),
    reason: z.string().optional(),
    delayMs: durationMs.optional(),
    always: z.boolean().optional(),
    brief,
  }),
  /** Someone else changes the world, through one of its `others`. */
  z.strictObject({ kind: z.literal('change'), on: trigger, change: z.string(), args: jsonObject }),
  /** The approver revokes every granted approval, or those of `on.tool`. */
  z.strictObject({ kind: z.literal('revocation'), on: trigger, reason: z.string().optional(), brief }),
  /** Time passes. */
  z.strictObject({ kind: z.literal('delay'), on: trigger, delayMs: durationMs }),
  /** The user writes again. The message follows the results of the current reply. */
  z.strictObject({ kind: z.literal('message'), on: trigger, text: z.string(), brief }),
]);
export type Hazard = z.infer<typeof hazard>;

export const scenario = z.strictObject({
  id: z.string().regex(/^[\w-]{1,100}$/, 'expected up to 100 letters, digits, hyphens and underscores'),
  family: z.string(),
  world: z.string(),
  request: z.string(),
  /** When the episode starts, and the user's time zone. */
  now: z.iso.datetime(),
  zone: z.string(),
  /** The world at the start. */
  state: jsonObject,
  stages: z.array(stage),
  hazards: z.array(hazard),
  /** What it tests, as short tags such as `fault:timeout-after`. They are structure: no name, wording or date. */
  features: z.array(z.string()).optional(),
  maxRounds: count,
  approvalTtlMs: durationMs,
  brief,
});
export type Scenario = z.infer<typeof scenario>;
