import { digest } from '../../events/chain.ts';
import type { Pinned } from '../../events/connector-events.ts';
import type { Fact } from '../../events/event.ts';
import { step } from '../../machines/step.ts';
import { type Conversation, DRY_RUN } from '../../snapshots/conversation.ts';
import { schemaOf } from './arguments.ts';
import type { ToolRules } from './tool.ts';

export function pinOf(tool: ToolRules): Pinned {
  const schema = schemaOf(tool).digest;
  return {
    tool: tool.name,
    schema: tool.destination === undefined ? schema : digest(schema + tool.destination).slice(0, 16),
  };
}

/** What an approval binds beside the scope. In dry run it differs, so that consent to a rehearsal is never consent to a live write. */
export const boundSchema = (state: Conversation, tool: ToolRules): string =>
  pinOf(tool).schema + (tool.gated && state.gate.value === 'dryRun' ? DRY_RUN : '');

/** The scope and the person's yes are recorded together, or neither is. */
export function decideEnabling(state: Conversation, tools: Pinned[], until: number, by: string, at: number): Fact[] {
  if (!step(state.gate, { type: 'SCOPE', at, tools, until })?.can({ type: 'CONFIRM', at })) return [];
  return [
    { type: 'connector.scoped', data: { tools, until } },
    { type: 'connector.enabled', data: { by } },
  ];
}
