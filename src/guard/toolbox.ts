import { InputError } from '../../events/errors.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import { clip } from '../../events/text.ts';
import { isAmended } from '../../machines/guard/approval.ts';
import { summaryOf } from '../../snapshots/approvals.ts';
import { parseArguments } from './arguments.ts';
import type { CallHandler, SeenPosition } from './calls.ts';
import { APPROVAL_REQUEST, APPROVAL_WAIT, type OfferedTool } from './offered-tools.ts';
import { askWaitAndRun, type CallOptions } from './on-call.ts';
import { cancelled, type RefusalCode, type Result } from './refusal.ts';
import type { RequestResult } from './run-request.ts';
import { isRead, needsApproval } from './tool.ts';
import { approvalNow, type WaitStrategy } from './waiting.ts';

/** What a model sees of a guard. A refusal is a value, and is never thrown. */
export type Toolbox = {
  tools: OfferedTool[];
  /** The approval tools give an `approval`. */
  call(name: string, args: unknown, options?: CallOptions): Promise<Result | RequestResult>;
  /**
   * The same toolbox, for the calls of one reply of the model. Take a new turn for each reply. A read that finishes
   * after `turn()` does not count for these calls, because the model had not seen its result.
   */
  turn(): Toolbox;
};

export type ToolboxParts = {
  calls: CallHandler;
  tools: OfferedTool[];
  approvals: ApprovalProtocol;
  waiting: WaitStrategy;
};

export function toolboxOf(parts: ToolboxParts, seenByTurn?: SeenPosition): Toolbox {
  const { calls, tools, approvals, waiting } = parts;
  return {
    tools,
    turn: () => toolboxOf(parts, calls.seenByTurn()),
    async call(name, args, options) {
      const signal = options?.signal ?? undefined;
      if (signal !== undefined && !(signal instanceof AbortSignal))
        throw new InputError('signal must be an AbortSignal, such as the signal of an AbortController.');
      if (signal?.aborted) return cancelled();
      const tool = calls.tools.get(name);
      let answer: Result | RequestResult;
      if (tool && approvals === 'on-call' && !isRead(tool)) {
        // A user's rule may ask for approval of a write that otherwise needs none.
        const seen = seenByTurn ?? (needsApproval(tool) ? calls.seenByTurn() : calls.seenNow());
        answer = await askWaitAndRun(parts, tool, args, seen, { ...options, signal });
      } else if (tool) answer = namingTheRequestTool(await calls.call(name, args, seenByTurn, signal));
      else if (approvals === 'explicit' && name === APPROVAL_REQUEST.name)
        answer = await request(parts, args, seenByTurn);
      else if (approvals === 'explicit' && name === APPROVAL_WAIT.name) answer = await wait(parts, args, signal);
      else {
        const offered = tools.map((each) => each.name);
        answer = await calls.refuseUnknownTool(name, offered);
      }
      const shown = 'approval' in answer && answer.approval && waiting.shown?.(answer.approval);
      return shown ? { ...answer, approval: shown } : answer;
    },
  };
}

const ASKS_FOR_A_REQUEST: RefusalCode[] = [
  'approval_required',
  'approval_expired',
  'approval_outdated',
  'scope_mismatch',
];

/**
 * Adds the name of the request tool to a refusal. If a small model is told only to "request approval", it asks the user
 * in words, and stops.
 */
const namingTheRequestTool = (result: Result): Result =>
  !result.ok && ASKS_FOR_A_REQUEST.includes(result.code)
    ? { ...result, message: `${result.message} To request approval, call ${APPROVAL_REQUEST.name}.` }
    : result;

async function request(parts: ToolboxParts, args: unknown, seen: SeenPosition): Promise<RequestResult> {
  const { calls, waiting } = parts;
  const parsed = APPROVAL_REQUEST.input.safeParse(args);
  if (!parsed.success) {
    const message =
      "Give exactly two arguments: tool, the tool's name, and scope, an object with all of its arguments.";
    return calls.refuse(APPROVAL_REQUEST.name, 'invalid_scope', message);
  }
  const asked = await calls.requestApproval(parsed.data.tool, parsed.data.scope, seen);
  if (!asked.ok) return asked;
  await waiting.requested?.(asked.approval.id);
  return approvalResult(parts, asked.approval.id);
}

async function wait(parts: ToolboxParts, args: unknown, signal?: AbortSignal): Promise<RequestResult> {
  const parsed = parseArguments(APPROVAL_WAIT, args);
  const id = 'problem' in parsed ? '' : clip(String(parsed.call.args.id), 100);
  const approval = await approvalNow(parts.calls.ledger, id);
  if (approval?.value === 'pending') await parts.waiting.forDecision(id, signal);
  return approvalResult(parts, id);
}

const AMENDED = 'The user changed this call. Make it as you asked for it, and the changed call is made in its place.';

async function approvalResult({ calls }: ToolboxParts, id: string): Promise<RequestResult> {
  const approval = await approvalNow(calls.ledger, id);
  if (approval) return { ok: true, approval: summaryOf(approval), ...(isAmended(approval) && { message: AMENDED }) };
  return calls.refuse(APPROVAL_WAIT.name, 'unknown_approval', 'Give the id that approval_request answered with.');
}
