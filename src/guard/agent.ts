import type { CallHandler, SeenPosition } from './calls.ts';
import type { Result } from './refusal.ts';
import type { RequestResult } from './run-request.ts';

/** The part of a guard that a model may use. A refusal is returned as a value, and is never thrown. */
export type AgentSide = {
  requestApproval(tool: string, scope: unknown): Promise<RequestResult>;
  call(tool: string, args: unknown): Promise<Result>;
  /** Calls an approval's tool with the approved arguments. Every safety rule still applies. */
  execute(approvalId: string, options?: { signal?: AbortSignal }): Promise<Result>;
  /**
   * The same methods, for the calls of one reply of the model. Take a new turn for each reply. A read that finishes
   * after `turn()` does not count for these calls, because the model had not seen its result.
   */
  turn(): AgentSide;
};

export const agentSide = (calls: CallHandler, seen?: SeenPosition): AgentSide => ({
  requestApproval: (tool, scope) => calls.requestApproval(tool, scope, seen),
  call: (tool, args) => calls.call(tool, args, seen),
  execute: (id, options) => calls.execute(id, seen, options?.signal),
  turn: () => agentSide(calls, calls.seenByTurn()),
});
