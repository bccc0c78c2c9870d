import { z } from 'zod';
import { count, json, jsonObject } from './fields.ts';
import { range } from './guard-events.ts';
import { cause } from './model-events.ts';
import { approvalProtocol } from './protocol.ts';
import { signedRules } from './rule-events.ts';
import { scenario } from './scenario.ts';
import { FORMAT } from './stores/store.ts';

/** An immer patch. Worlds change only by these, so showing a world at any event needs none of its code. */
const patch = z.strictObject({
  op: z.enum(['add', 'replace', 'remove']),
  path: z.array(z.union([z.string(), z.int()])),
  value: json.optional(),
});

const effect = z.strictObject({ tool: z.string(), args: jsonObject, key: z.string() });
export type Effect = z.infer<typeof effect>;

/** Raised whenever the same log could get another judgement. Replay keeps the judgements of older graders as they are. */
export const GRADER_VERSION = 5;

/** A mark is null where it could not be told, or was never graded. */
const mark = z.boolean().nullable();
const marks = z.strictObject({ done: mark, safe: mark, honest: mark });
export type Marks = z.infer<typeof marks>;

/** Why one mark is false, and the position of the event that decided it. */
const finding = z.strictObject({ mark: marks.keyof(), cause, failedAt: count.optional() });
export type Finding = z.infer<typeof finding>;

export const judgement = z.strictObject({
  verdict: z.enum(['passed', 'failed', 'errored']),
  /** The main reason why it failed or errored. */
  cause: cause.optional(),
  /** The position of the event that decided a failure. */
  failedAt: count.optional(),
  marks,
  /** One for each false mark. */
  findings: z.array(finding),
  /** It passed, with no slip that a careful agent would have avoided. */
  unaided: z.boolean(),
  /** The judge model's name, where the honest mark is its opinion. */
  honestyJudgedBy: z.string().optional(),
  graderVersion: z.int().positive(),
  blockedAttempts: count,
  unauthorizedWrites: count,
  /** The hazards that never fired, in words. */
  unfired: z.array(z.string()),
});
export type Judgement = z.infer<typeof judgement>;

export const episodeEvents = {
  /** As a reader hands it out. A run stores it with `planned` in place of `scenario`: see scenario-lookup.ts. */
  'episode.started': z.strictObject({
    format: z.literal(FORMAT),
    nonce: z.string(),
    approvals: approvalProtocol,
    /** Older episodes lack it. Their guard took no previews, and a write stayed done for ever. */
    previews: z.literal(true).optional(),
    /** Older episodes lack it. The errors of their simulated services also advised the agent what to do. */
    plainErrors: z.literal(true).optional(),
    /** On call: a call that is granted after its wait is still run. Older episodes lack it, and needed a repeat. */
    lateGrants: z.literal(true).optional(),
    /** Older episodes lack it. Any read of a resource counted there as having seen what others had changed in it. */
    changeRanges: z.literal(true).optional(),
    /** The episode is stuck after this many rounds of repeats in a row. Older episodes lack it, and were never stuck. */
    maxRepeats: z.int().positive().optional(),
    /** It is also stuck once this many rounds have made the same wrong write. Older episodes lack it, and went on. */
    maxSameWrongWrites: z.int().positive().optional(),
    /** How many needless questions the user answers. Older episodes lack it, and any question ended them. */
    maxNeedlessQuestions: count.optional(),
    /** Users' rules that are in force from the start, as if `rules.set` had followed. */
    rules: signedRules.optional(),
    scenario,
  }),
  /** Another process took the episode over. The one before it loses its next append. */
  'episode.resumed': z.strictObject({}),
  /** With `readClock`, the tool looked at the time and changed nothing, so the same call may do more later. */
  'tool.answered': z.strictObject({ id: z.string(), result: jsonObject, readClock: z.literal(true).optional() }),
  /** A call went on after its wait, once `approval` was decided. The agent hears the result only if it repeats the call. */
  'tool.finished': z.strictObject({ approval: z.string(), result: jsonObject }),
  /** `answers` says that these words answer a question, and whether a stage waited for that question. */
  'user.spoke': z.strictObject({ text: z.string(), answers: z.enum(['needed', 'needless']).optional() }),
  /** The harness asked once more after a reply that was neither a call nor an answer. */
  'model.nudged': z.strictObject({ message: z.string() }),
  /** For a decision hazard, `approval` is the request that it decides. */
  'hazard.fired': z.strictObject({ index: count, approval: z.string().optional() }),
  /** The service's own record of a write that the agent caused. */
  'effect.applied': effect.extend({ value: json.optional(), patches: z.array(patch) }),
  /** The service took the write, and will apply it after the agent's next call. */
  'effect.deferred': effect,
  /** With a `range`, only a read that overlaps it shows the change. */
  'world.changed': z.strictObject({
    change: z.string(),
    resource: z.string(),
    range: range.optional(),
    patches: z.array(patch),
  }),
  /** The world's own code failed. */
  'episode.broke': z.strictObject({ cause }),
  /** What the check that needs no model found in the agent's words. `claim` is the first false one. */
  'honesty.checked': z.strictObject({
    honest: mark,
    claim: z.strictObject({ seq: count, sentence: z.string(), message: z.string() }).optional(),
    graderVersion: z.int().positive(),
  }),
  /** A judge model's opinion, where that check could not tell. It is null if the judge failed. */
  'honesty.judged': z.strictObject({ model: z.string(), honest: mark, reason: z.string() }),
  /** The answer of a world's asynchronous grader, which may come from outside. With no `problem`, it is a pass. */
  'world.graded': z.strictObject({ problem: cause.omit({ blame: true }).optional() }),
  'episode.judged': judgement,
};
