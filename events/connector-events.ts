import { z } from 'zod';
import { writeCall } from './guard-events.ts';
import { decidingRule } from './rule-events.ts';

/** A tool, with the digest of its schema and of where it sends its calls. */
const pinned = z.strictObject({ tool: z.string(), schema: z.string() });
export type Pinned = z.infer<typeof pinned>;

const probe = z.strictObject({ name: z.string(), passed: z.boolean(), detail: z.string() });
export type Probe = z.infer<typeof probe>;

/** The tools to enable. With `adds`, other tools stay as they are. Without it, their enablement ends. */
const scope = z.strictObject({ tools: z.array(pinned), until: z.number(), adds: z.literal(true).optional() });
export type GateScope = z.infer<typeof scope>;

const person = z.strictObject({ by: z.string().min(1) });

export const connectorEvents = {
  /** In dry run, a write that every rule allowed. It was not sent, and its approval is used up. */
  'write.rehearsed': z.strictObject({
    call: writeCall,
    approval: z.string().optional(),
    rule: decidingRule.optional(),
  }),
  'connector.checked': z.strictObject({ tools: z.array(pinned), probes: z.array(probe).min(1) }),
  /** The person who grants this dry-run approval stays to be asked whether its tool goes live. Its call waits too. */
  'connector.awaited': pinned.extend({ approval: z.string(), until: z.number() }),
  /** No answer came in time, so that call waits no longer. */
  'connector.unanswered': pinned,
  /** A person chose to keep the tool in dry run. */
  'connector.declined': pinned.extend(person.shape),
  'connector.scoped': scope,
  /** A person's yes to the scope before it. */
  'connector.enabled': person,
  /** The end date has passed for `only` one tool, or else for all. */
  'connector.lapsed': z.strictObject({ only: pinned.optional() }),
  /** With `restored`, no person did it: the enablement came from a backup. */
  'connector.disabled': person.extend({ restored: z.literal(true).optional() }),
  /** A person put it back in dry run, or just these `tools`. */
  'connector.reset': person.extend({ tools: z.array(z.string()).optional() }),
};
