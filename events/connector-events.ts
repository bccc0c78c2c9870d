import { z } from 'zod';
import { writeCall } from './guard-events.ts';
import { decidingRule } from './rule-events.ts';

/** A tool, with the digest of its schema and of where it sends its calls. */
const pinned = z.strictObject({ tool: z.string(), schema: z.string() });
export type Pinned = z.infer<typeof pinned>;

const probe = z.strictObject({ name: z.string(), passed: z.boolean(), detail: z.string() });
export type Probe = z.infer<typeof probe>;

const person = z.strictObject({ by: z.string().min(1) });

export const connectorEvents = {
  /** In dry run, a write that every rule allowed. It was not sent, and its approval is used up. */
  'write.rehearsed': z.strictObject({
    call: writeCall,
    approval: z.string().optional(),
    rule: decidingRule.optional(),
  }),
  'connector.checked': z.strictObject({ tools: z.array(pinned), probes: z.array(probe).min(1) }),
  'connector.scoped': z.strictObject({ tools: z.array(pinned), until: z.number() }),
  /** A person's yes to the scope before it. */
  'connector.enabled': person,
  'connector.lapsed': z.strictObject({}),
  'connector.disabled': person,
  /** A person put it back in dry run. */
  'connector.reset': person,
};
