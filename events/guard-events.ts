import { z } from 'zod';
import { count, durationMs, json, jsonObject } from './fields.ts';
import { storedPreview } from './preview.ts';
import { decidingRule, referral } from './rule-events.ts';
import { FORMAT } from './stores/store.ts';

/** Each safety rule brings its own codes, so the log takes any. docs/safety.md lists them. */
const refusalCode = z.string().regex(/^[a-z_]{1,50}$/);

/** Marks a call that opens its own request for approval, with the settings of that request. */
const onCall = z.strictObject({ ttlMs: durationMs, maxPending: count });

/** Half-open, in milliseconds since 1970. Where there is none, the whole resource is meant. */
export const range = z.tuple([z.number(), z.number()]);
export type Range = z.infer<typeof range>;

const call = z.strictObject({ tool: z.string(), args: jsonObject, resource: z.string(), range: range.optional() });
export type Call = z.infer<typeof call>;

/** A read or, for one that lists many things, a part of its list. */
const readPart = z.strictObject({ call, part: z.string().optional() });
export type ReadPart = z.infer<typeof readPart>;

const checkedRead = readPart.extend({ digest: z.string() });
export type CheckedRead = z.infer<typeof checkedRead>;

/** How things stood at the service just before a request or a write. */
const finding = z.strictObject({
  /** The stream's position when the inspection began. */
  began: count,
  /** The digest of the whole of the preview's `before`. */
  before: z.string().optional(),
  /** The reads that the write depends on, as they were repeated. */
  reads: z.array(checkedRead),
  /** Two writes that would change the same thing, in the same state, have the same value here. */
  thing: z.string().optional(),
});
export type Finding = z.infer<typeof finding>;

/** Marks a read that a later write may depend on. */
const baseline = z.literal(true).optional();

/** The other reads whose data a read may have shown. */
const mayShow = z.array(z.string()).optional();

/** All that the rules need to know of a write, so that deciding it again needs no tool code. */
export const writeCall = call.extend({
  /** Digest of the tool's input schema. */
  schema: z.string(),
  needsApproval: z.boolean(),
  keyed: z.boolean(),
  /** It must pass the conversation's gate. */
  gated: z.literal(true).optional(),
  /** The gate was in dry run when the call was made. */
  dryRun: z.literal(true).optional(),
  onCall: onCall.optional(),
  timeoutMs: durationMs,
  /** The position that the caller had seen when it made the call. */
  seen: count,
  /** The write's outcome was unknown when the call was made, and that changed while `reconcile` ran. */
  overtaken: z.literal(true).optional(),
  /** Only a call whose write is done has it: for how long a repeat is refused. Without it, that is for ever. */
  doneForMs: durationMs.optional(),
  found: finding.optional(),
  /** The whole of the preview's `before`. It is kept only where a user's rule reads it. */
  before: json.optional(),
});
export type WriteCall = z.infer<typeof writeCall>;

const request = z.strictObject({
  tool: z.string(),
  schema: z.string(),
  scope: jsonObject,
  /** The tool's fields in its schema's order, unless that is the alphabetical order in which a scope is kept. */
  fieldOrder: z.array(z.string()).optional(),
  ttlMs: durationMs,
  dryRun: z.literal(true).optional(),
  /** Only a request that a model's call opened has it: how many requests could be pending at that time. */
  maxPending: count.optional(),
  /** Marks a dry run that was asked for apart from its call, and so can wait for a person. */
  canWait: z.literal(true).optional(),
  preview: storedPreview.optional(),
  found: finding.optional(),
  /** With `found`: the position that the caller had seen. */
  seen: count.optional(),
  /** The id of the approval whose scope a person changed to this one. This request takes its place. */
  amends: z.string().optional(),
});
export type ApprovalRequest = z.infer<typeof request>;

const decision = z.strictObject({ id: z.string(), by: z.string(), reason: z.string().optional() });
const verb = z.enum(['grant', 'reject', 'revoke', 'resolve', 'amend']);
const ruling = decision.extend({ verb, applied: z.boolean().optional(), scope: jsonObject.optional() });
export type PersonDecision = z.infer<typeof ruling>;

/** `attempt` is the position of the `write.started` event that this is the outcome of. */
const outcome = z.strictObject({ id: z.string(), attempt: count });

export const guardEvents = {
  'conversation.opened': z.strictObject({ format: z.literal(FORMAT), nonce: z.string() }),

  /** It has a `referral` if users' rules are in force, and leave it to a person. */
  'approval.requested': request.extend({ id: z.string(), referral: referral.optional() }),
  /** With `rule`, no person was asked. With `carried`, the person gave it by amending another approval. */
  'approval.granted': decision.extend({ rule: decidingRule.optional(), carried: z.literal(true).optional() }),
  /** A person would grant `scope` in place of what was asked for. No tool has checked it yet. */
  'approval.amended': decision.extend({ scope: jsonObject }),
  /** The amended scope cannot be used, so the approval is pending again. The message is for the person. */
  'approval.returned': z.strictObject({ id: z.string(), code: refusalCode, message: z.string() }),
  'approval.rejected': decision,
  /** With no `objection`, the guard revoked it because a person resolved its write as not applied. */
  'approval.revoked': decision.extend({ objection: z.boolean() }),
  /**
   * With `withdrawn`, it ended early: a rule had granted it, and no rule allowed it when the write was to start. With
   * `restored`, it was open when a backup was made, and this is that backup.
   */
  'approval.expired': z.strictObject({
    id: z.string(),
    withdrawn: z.literal(true).optional(),
    restored: z.literal(true).optional(),
  }),
  /** What was found differs from what its approver was shown. */
  'approval.outdated': z.strictObject({ id: z.string(), found: finding }),
  /** The clock was seen to go back. Running deadlines come forward by as much, so that they stay as near as they were. */
  'clock.jumped': z.strictObject({ backMs: durationMs }),
  'decision.refused': z.strictObject({ ruling, code: refusalCode }),

  /** No such tool, or arguments that do not fit it. They are not kept, since they may be anything. */
  'input.refused': z.strictObject({
    tool: z.string(),
    code: refusalCode,
    message: z.string(),
    /** Only a request for approval that a user's rule denied has these two. */
    rule: decidingRule.optional(),
    request: request.optional(),
  }),

  /** `began` is the stream's position when the read started. Only the size and digest of its result are kept. */
  'read.succeeded': z.strictObject({
    call,
    began: count,
    chars: count,
    digest: z.string(),
    baseline,
    /** For a read that lists many things: the digest of each part of its list. */
    parts: z.record(z.string(), z.string()).optional(),
    mayShow,
  }),
  /** It has a digest if the service itself answered with an error. */
  'read.failed': z.strictObject({ call, digest: z.string().optional(), baseline, mayShow }),
  'resource.staled': z.strictObject({ resource: z.string() }),
  'resource.cleared': z.strictObject({ resource: z.string(), by: z.string() }),

  /** `rule` is the user's rule that denied it. */
  'write.refused': z.strictObject({ call: writeCall, code: refusalCode, rule: decidingRule.optional() }),
  'write.started': z.strictObject({
    call: writeCall,
    id: z.string(),
    key: z.string(),
    approval: z.string().optional(),
    /** If a rule granted the approval: the rule that allowed the write at this moment. */
    rule: decidingRule.optional(),
  }),
  'write.succeeded': outcome.extend({ value: json.optional(), reconciled: z.literal(true).optional() }),
  /** How things stood just after a success. Each read gave `from` just before the write. */
  'write.observed': z.strictObject({
    id: z.string(),
    left: z.string().optional(),
    reads: z.array(checkedRead.extend({ from: z.string() })),
  }),
  /** This attempt surely changed nothing. */
  'write.failed': outcome.extend({ message: z.string() }),
  /** This attempt threw or timed out, so it may have landed. */
  'write.lost': outcome.extend({ message: z.string() }),
  /** Its time ran out and its process never reported back. */
  'write.lapsed': z.strictObject({ id: z.string() }),
  'write.resolved': decision.extend({ applied: z.boolean() }),
  /** A process tells a tool, through `onApplied`, that a person has resolved this write as applied. */
  'follow_up.started': z.strictObject({ id: z.string() }),
  'follow_up.finished': z.strictObject({ id: z.string() }),
};
