import { requestKey } from '../../machines/guard/binding.ts';
import type { ApprovalSummary } from '../../snapshots/approvals.ts';
import { parseArguments } from './arguments.ts';
import type { CallHandler, SeenPosition } from './calls.ts';
import { bindingNow } from './gate.ts';
import { look } from './ledger.ts';
import type { Result } from './refusal.ts';
import { runWrite, type WantedWrite } from './run-write.ts';
import type { Tool } from './tool.ts';
import { approvalNow, type WaitStrategy } from './waiting.ts';
import { answerWithoutGrant } from './write-answers.ts';

export type CallOptions = {
  /** Once it has aborted, the call stops waiting and starts no write. */
  signal?: AbortSignal | null;
  /** Called when the call begins to wait for a person. With `answer now`, the wait counts as over. */
  onWait?(approval: ApprovalSummary): Promise<'answer now' | undefined> | undefined;
  /** Wraps what the call does once it is granted, during its wait or later. It may refuse in place of calling `run`. */
  onGranted?(run: () => Promise<Result>): Promise<Result>;
};

type OnCallParts = { calls: CallHandler; waiting: WaitStrategy };
type WaitingCall = WantedWrite & Pick<CallOptions, 'onGranted'>;

/** How often a granted call lets another write to the same thing go first. */
const MOST_TURNS_GIVEN = 3;

/**
 * The on-call protocol: the call opens a request, waits for the decision, and runs. Reads that finish while it waits do
 * not count, since the model has not seen them.
 */
export async function askWaitAndRun(
  parts: OnCallParts,
  tool: Tool,
  args: unknown,
  seen: SeenPosition,
  { signal, onWait, onGranted }: CallOptions & { signal?: AbortSignal },
): Promise<Result> {
  const { calls, waiting } = parts;
  const { late } = waiting;
  const parsed = parseArguments(tool, args);
  if ('problem' in parsed) return calls.refuseArguments(tool, 'invalid_arguments', parsed.problem);
  const call: WaitingCall = { tool, parsed, seen: await seen, onCall: true, signal, onGranted };
  const keyNow = () => look(calls.ledger, (state) => requestKey(bindingNow(state, tool, parsed.text)));

  const untold = late && !late.calls.isEmpty ? await late.calls.takeOver(await keyNow()) : undefined;
  if (untold && !untold.ok) return untold;
  let result = await runWrite(calls, { ...call, untold });
  if (result.ok || result.approval?.state !== 'pending') return result;

  const { id } = result.approval;
  await waiting.requested?.(id);
  if ((await onWait?.(result.approval)) !== 'answer now') await waiting.forDecision(id, signal);
  result = await afterWait(parts, call, id, result);
  if (!late || result.ok || result.approval?.state !== 'pending') return result;

  const key = await keyNow();
  if (signal?.aborted) return result;
  const pending = result;
  late.calls.keep(key, {
    approval: result.approval.id,
    finish: () => afterWait(parts, { ...call, signal: late.until }, id, pending),
  });
  return { ...result, message: runsLaterText(result.approval.id), runsIfGranted: true };
}

const runsLaterText = (id: string) =>
  `This call was not made yet, because approval ${id} is pending. It runs by itself if the user grants it. To wait for its result, make exactly the same call again: it will not run twice.`;

/** What becomes of a call that has waited for this approval. While that is pending, the answer stays the same. */
async function afterWait(parts: OnCallParts, call: WaitingCall, id: string, pending: Result): Promise<Result> {
  const approval = await approvalNow(parts.calls.ledger, id);
  if (!approval || approval.value === 'pending') return pending;
  if (approval.value !== 'granted' && approval.value !== 'used') return answerWithoutGrant(approval);
  const run = () => runInTurn(parts, { ...call, awaited: id });
  return call.onGranted ? call.onGranted(run) : run();
}

/** If another call has used the grant meanwhile, this says what became of the write. */
async function runInTurn({ calls, waiting }: OnCallParts, call: WantedWrite): Promise<Result> {
  for (let turnsGiven = 0; ; turnsGiven++) {
    const result = await runWrite(calls, call);
    if (result.ok || result.code !== 'in_progress' || !waiting.forWrites || turnsGiven === MOST_TURNS_GIVEN)
      return result;
    await waiting.forWrites(call.signal);
  }
}
