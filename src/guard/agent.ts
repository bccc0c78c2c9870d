import type { Calls, Requested, Seen } from './calls.ts';
import type { Result } from './refusal.ts';

/** All that a model may reach. A refusal is a value, and is never thrown. */
export type AgentSide = {
  requestApproval(tool: string, scope: unknown): Promise<Requested>;
  call(tool: string, args: unknown): Promise<Result>;
  /** Calls an approval's stored scope, under every rule. */
  execute(approvalId: string): Promise<Result>;
  /** The same methods, with every call counted as made now. Take one for each reply of the model. */
  turn(): AgentSide;
};

export const agentSide = (calls: Calls, seen?: Seen): AgentSide => ({
  requestApproval: (tool, scope) => calls.requestApproval(tool, scope),
  call: (tool, args) => calls.call(tool, args, seen),
  execute: (id) => calls.execute(id, seen),
  turn: () => agentSide(calls, calls.seenByTurn()),
});
