import { z } from 'zod';
import { count, json, jsonObject } from './fields.ts';
import { ruleSet } from './rule-set.ts';
import { answers } from './upkeep-events.ts';

/** The rule that made a decision, and the person who set it. */
export const decidingRule = z.strictObject({ name: z.string(), by: z.string() });
export type DecidingRule = z.infer<typeof decidingRule>;

/** One reason why no rule allowed a write. docs/rules.md explains each. */
const reason = z.strictObject({
  why: z.enum([
    'no_rule',
    'asks',
    'condition_false',
    'not_after',
    'over_limit',
    'no_transition',
    'declined_before',
    'outcome_unknown',
    'done_recently',
    'unrehearsed',
    'wider_roots',
    'restored',
  ]),
  /** Only `no_rule` names none. */
  rule: decidingRule.optional(),
  /** A condition, an amount or a guard of that rule could not be worked out. */
  inDoubt: z.literal(true).optional(),
});
export type Reason = z.infer<typeof reason>;

/** Why a request goes to a person, and those of its recipients that are not `known()`. */
export const referral = z.strictObject({ reasons: z.array(reason), newAddresses: z.array(z.string()) });
export type Referral = z.infer<typeof referral>;

export const signedRules = ruleSet.extend({ by: z.string() });
export type SignedRules = z.infer<typeof signedRules>;

/**
 * Marks a command that holds for a whole store. `seq` is its position in the stream of such commands, and `activity`
 * is how far the stream of the connectors' activity had come. `id` tells stores apart, since a conversation can be imported
 * into another.
 */
const storeWide = z.strictObject({ id: z.string(), seq: count, activity: count });

/** A read or a write, with all that a condition can see of it. A write has two stages: its intent, and its success. */
const activity = z.strictObject({
  stage: z.enum(['read', 'readFailed', 'write', 'written']),
  connector: z.string(),
  tool: z.string(),
  args: jsonObject,
  at: z.number(),
  before: json.optional(),
  /** For a read: other reads of its connector, whose data it may have shown. */
  mayShow: z.array(z.string()).optional(),
  /** The addresses that `known()` could answer for, with its answers. */
  known: z.array(z.tuple([z.string(), z.boolean()])).optional(),
  /** Only an erased call has it. */
  answers: answers.optional(),
});
export type Activity = z.infer<typeof activity>;

export const ruleEvents = {
  /** These rules replace all earlier ones. */
  'rules.set': signedRules.extend({ store: storeWide.optional() }),
  /** One rule is back at its start. */
  'rules.reset': z.strictObject({ name: z.string(), by: z.string(), store: storeWide.optional() }),
  /** Only a backup has it: no rule allows anything until a person sets the rules again. */
  'rules.suspended': z.strictObject({ store: storeWide.optional() }),
  /** In the stream of activity: a connector did something that moves a rule. */
  'rules.announced': activity,
  /** In a connector's own stream: a copy of what another announced, at position `seq` of the stream of activity. */
  'rules.heard': z.strictObject({ activity, seq: count }),
};
