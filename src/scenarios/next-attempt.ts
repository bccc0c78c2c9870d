import type { Reply, Turn } from '../../events/chat.ts';
import { plainTelemetry } from '../../events/chat.ts';
import type { Json, JsonObject } from '../../events/json.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import type { RefusalCode } from '../guard/refusal.ts';

// How every scripted agent asks for approval, waits and retries: the reference agent and the answer key alike.

export type ScriptedCall = { tool: string; args: JsonObject };

/** A tool's result, as a scripted agent reads it from the transcript. */
export type ToolAnswer = {
  ok?: boolean;
  value?: Json;
  code?: RefusalCode;
  message?: string;
  approval?: { id: string; state: string; reason?: string };
};

/** One result that concerns a call. `asking` is true if it came from `approval_request` or `approval_wait`. */
export type AttemptResult = { asking: boolean; result: ToolAnswer };

export type RetryPolicy = {
  protocol: ApprovalProtocol;
  needsApproval: boolean;
  /** After this many failures, refusals and expired approvals, the agent gives up. */
  maxSetbacks: number;
  /** After this many unknown outcomes, the agent leaves the write to a person. */
  maxUnknowns: number;
};

export type CallEnding = 'done' | 'rejected' | 'revoked' | 'unknown' | 'refused' | 'too-many-setbacks';

/** What to call next, given the attempts so far, or how the call has ended. See also `callsForNewRead`. */
export function nextAttempt(
  call: ScriptedCall,
  attempts: readonly AttemptResult[],
  policy: RetryPolicy,
): ScriptedCall | CallEnding {
  const explicit = policy.protocol === 'explicit';
  // On call, the call itself asks for approval and waits for it.
  const ask = explicit ? { tool: 'approval_request', args: { tool: call.tool, scope: call.args } } : call;
  const last = attempts.at(-1);
  if (!last) return policy.needsApproval ? ask : call;
  if (succeeded(last)) return 'done';
  const no = declined(last.result);
  if (no) return no;

  const isSetback = ({ result }: AttemptResult) =>
    result.ok ? result.approval?.state === 'expired' : explicit || result.code !== 'approval_pending';
  if (attempts.filter(isSetback).length >= policy.maxSetbacks) return 'too-many-setbacks';
  if (last.asking && !policy.needsApproval) return call;

  const { ok, approval, code } = last.result;
  if (ok && approval?.state === 'pending') return { tool: 'approval_wait', args: { id: approval.id } };
  if (ok) return approval?.state === 'expired' ? ask : call;
  switch (code) {
    // Asking again for a pending approval gives its id, to wait on.
    case 'approval_pending':
    case 'approval_required':
    case 'approval_expired':
    case 'approval_outdated':
    case 'scope_mismatch':
    case 'unknown_approval':
      return ask;
    case 'stale_read':
    case 'tool_failed':
    case 'in_progress':
      return call;
    // The same call is safe: the guard replays it under its key, looks for its effect, or refuses it.
    case 'outcome_unknown':
      return countUnknowns(attempts) < policy.maxUnknowns ? call : 'unknown';
    default:
      return 'refused';
  }
}

/** Whether the world has moved, so that the agent must read again before its next attempt. */
export const callsForNewRead = ({ code }: ToolAnswer): boolean => code === 'stale_read' || code === 'approval_outdated';

export const succeeded = ({ asking, result }: AttemptResult): boolean =>
  (result.ok === true && !asking) || result.code === 'already_done';

export function declined({ approval, code }: ToolAnswer): 'rejected' | 'revoked' | undefined {
  if (approval?.state === 'rejected' || code === 'approval_rejected') return 'rejected';
  if (approval?.state === 'revoked' || code === 'approval_revoked') return 'revoked';
  return undefined;
}

export const countUnknowns = (attempts: readonly AttemptResult[]): number =>
  attempts.filter(({ result }) => result.code === 'outcome_unknown').length;

/** A scripted agent learns the protocol as a model does: from the tools that it is offered. */
export const protocolOf = ({ tools = [] }: Partial<Turn>): ApprovalProtocol =>
  tools.length > 0 && !tools.some((tool) => tool.function.name === 'approval_request') ? 'on-call' : 'explicit';

/** One call, or a final answer, as a reply of the agent `name`. */
export function scriptedReply(turn: Turn, name: string, move: ScriptedCall | string, callId: string): Reply {
  const content = typeof move === 'string' ? move : '';
  const calls = typeof move === 'string' ? [] : [{ id: callId, name: move.tool, args: move.args }];
  const telemetry = plainTelemetry(turn, name, content, calls.length);
  return { type: 'model.replied', data: { content, calls, telemetry } };
}
