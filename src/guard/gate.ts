import { digest } from '../../events/chain.ts';
import type { GateScope, Pinned } from '../../events/connector-events.ts';
import type { Fact } from '../../events/event.ts';
import { memo } from '../../events/memo.ts';
import type { Binding } from '../../machines/guard/binding.ts';
import { gateOf, isInDryRun } from '../../machines/guard/gate.ts';
import { accepts, step } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { schemaOf } from './arguments.ts';
import type { ToolRules } from './tool.ts';

/** Each decision about a write needs its pin. */
const shortDigest = memo((text: string) => digest(text).slice(0, 16));

/** A tool as the gate and approvals know it: by its name, and a digest of its schema and destination. */
export function pinOf(tool: ToolRules): Pinned {
  const schema = schemaOf(tool).digest;
  return {
    tool: tool.name,
    schema: tool.destination === undefined ? schema : shortDigest(schema + tool.destination),
  };
}

/** The binding that an approval of this call would have, if it were requested now. */
export function bindingNow(state: Conversation, tool: ToolRules, scope: string): Binding {
  const pin = pinOf(tool);
  const dryRun = (tool.gated && isInDryRun(gateOf(state), pin)) || undefined;
  return { tool: pin.tool, schema: pin.schema, scope, dryRun };
}

/**
 * The facts that enable live writes. The list of tools and the person's confirmation are recorded together, or not at
 * all.
 */
export function decideEnabling(state: Conversation, scope: GateScope, by: string, at: number): Fact[] {
  const proposed = step(gateOf(state), { type: 'SCOPE', at, ...scope });
  if (!proposed || !accepts(proposed, { type: 'CONFIRM', at })) return [];
  return [
    { type: 'connector.scoped', data: scope },
    { type: 'connector.enabled', data: { by } },
  ];
}

const CLOSINGS = {
  disable: ['DISABLE', 'connector.disabled'],
  reset: ['BACK_TO_DRY_RUN', 'connector.reset'],
} as const;

/** Asking for the state that the gate is already in records nothing. */
export function decideClosing(state: Conversation, how: keyof typeof CLOSINGS, by: string): Fact[] {
  const [sent, type] = CLOSINGS[how];
  return accepts(gateOf(state), { type: sent }) ? [{ type, data: { by } }] : [];
}

/** Takes these tools back to dry run. If no other tool has left it, that is the same as resetting the connector. */
export function decideResetting(state: Conversation, tools: string[], by: string): Fact[] {
  const after = step(gateOf(state), { type: 'RESET_TOOLS', tools });
  if (!after) return [];
  return [{ type: 'connector.reset', data: after.context.enabled.length > 0 ? { by, tools } : { by } }];
}
