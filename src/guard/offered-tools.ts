import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import { copyOf, type JsonObject } from '../../events/json.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import { schemaOf } from './arguments.ts';
import { needsApproval, type ToolRules } from './tool.ts';

/** A tool as a model is shown it. `parameters` is a JSON Schema. */
export type OfferedTool = { name: string; description: string; parameters: JsonObject };

export const APPROVAL_REQUEST = {
  name: 'approval_request',
  description: 'Ask the user to approve one exact call. Once it is granted, make that call.',
  input: z.strictObject({
    tool: z.string(),
    scope: z.unknown().meta({ type: 'object', description: "That tool's exact arguments" }),
  }),
  approval: false,
} satisfies ToolRules;

export const APPROVAL_WAIT = {
  name: 'approval_wait',
  description: 'Wait until a pending approval is decided or expires.',
  input: z.object({ id: z.string() }),
  approval: false,
} satisfies ToolRules;

/** The tools themselves and, under the explicit protocol, the two approval tools if any write needs approval. */
export function offeredTools(tools: readonly ToolRules[], approvals: ApprovalProtocol): OfferedTool[] {
  const added = approvals === 'explicit' && tools.some(needsApproval) ? [APPROVAL_REQUEST, APPROVAL_WAIT] : [];
  return [...byName([...tools, ...added]).values()].map((tool) => ({
    name: tool.name,
    description: tool.description ?? '',
    parameters: copyOf(schemaOf(tool).jsonSchema),
  }));
}

export function byName<T extends { name: string }>(tools: readonly T[]): Map<string, T> {
  const named = new Map<string, T>();
  for (const each of tools) {
    if (named.has(each.name)) throw new InputError(`Two tools are called "${each.name}". Give each a name of its own.`);
    named.set(each.name, each);
  }
  return named;
}
