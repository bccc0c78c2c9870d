import { InputError } from '../../events/errors.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import { clip } from '../../events/text.ts';
import { summaryOf } from '../../snapshots/approvals.ts';
import { parseArguments } from './arguments.ts';
import type { CallHandler, SeenPosition } from './calls.ts';
import { APPROVAL_REQUEST, APPROVAL_WAIT, type OfferedTool } from './offered-tools.ts';
import { cancelled, type RefusalCode, type Result } from './refusal.ts';
import type { RequestResult } from './run-request.ts';
import { runWrite } from './run-write.ts';
import { isRead, needsApproval, type Tool } from './tool.ts';
import { approvalNow, type WaitStrategy } from './waiting.ts';
import { answerWithoutGrant } from './write-answers.ts';

/** What a model sees of a guard. A refusal is a value, and is never thrown. */
export type Toolbox = {
  tools: OfferedTool[];
  /** Once `signal` has aborted, the call stops waiting and starts no write. The approval tools give an `approval`. */
  call(name: string, args: unknown, options?: { signal?: AbortSignal | null }): Promise<Result | RequestResult>;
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
        answer = await askWaitAndRun(parts, tool, args, seen, signal);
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

/** The on-call protocol. Reads that finish while it waits do not count, since the model has not seen them. */
async function askWaitAndRun(
  { calls, waiting }: ToolboxParts,
  tool: Tool,
  args: unknown,
  seen: SeenPosition,
  signal?: AbortSignal,
): Promise<Result> {
  const parsed = parseArguments(tool, args);
  if ('problem' in parsed) return calls.refuseArguments(tool, 'invalid_arguments', parsed.problem);
  const wanted = { tool, parsed, seen: await seen, onCall: true, signal } as const;
  const first = await runWrite(calls, wanted);
  if (first.ok || first.approval?.state !== 'pending') return first;
  const { id } = first.approval;
  await waiting.requested?.(id);
  await waiting.forDecision(id, signal);
  const approval = await approvalNow(calls.ledger, id);
  if (!approval || approval.value === 'pending') return first;
  if (approval.value !== 'granted' && approval.value !== 'used') return answerWithoutGrant(approval);
  // If another call has used the grant meanwhile, this says what became of the write.
  return runWrite(calls, { ...wanted, awaited: id });
}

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

async function approvalResult({ calls }: ToolboxParts, id: string): Promise<RequestResult> {
  const approval = await approvalNow(calls.ledger, id);
  if (approval) return { ok: true, approval: summaryOf(approval) };
  return calls.refuse(APPROVAL_WAIT.name, 'unknown_approval', 'Give the id that approval_request answered with.');
}
