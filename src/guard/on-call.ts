import { type Approval, isAmended } from '../../machines/guard/approval.ts';
import { requestKey } from '../../machines/guard/binding.ts';
import type { ApprovalSummary } from '../../snapshots/approvals.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { parseArguments } from './arguments.ts';
import type { CallHandler, SeenPosition } from './calls.ts';
import { bindingNow } from './gate.ts';
import { heldAnswer, isHeld, unlessHeld } from './held-call.ts';
import type { LateCall, LateCalls } from './late-calls.ts';
import { type Ledger, look } from './ledger.ts';
import { pendingIn, type Result } from './refusal.ts';
import { runWrite } from './run-write.ts';
import type { Tool } from './tool.ts';
import { approvalNow, type WaitStrategy } from './waiting.ts';
import type { WantedWrite } from './wanted-write.ts';
import { answerWithoutGrant } from './write-answers.ts';

export type CallOptions = {
  /** Once it has aborted, the call stops waiting and starts no write. */
  signal?: AbortSignal | null;
  /** Called each time that the call begins to wait for a person. With `answer now`, the wait counts as over. */
  onWait?(approval: ApprovalSummary): Promise<'answer now' | undefined> | undefined;
  /** Wraps what the call does once it is granted, during its wait or later. It may refuse in place of calling `run`. */
  onGranted?(run: () => Promise<Result>): Promise<Result>;
};

export type OnCallParts = { calls: CallHandler; waiting: WaitStrategy };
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
  const keyNow = () => look(calls.ledger, (state) => keyOf(state, call));

  const untold = late && !late.calls.isEmpty ? await takeOver(late.calls, calls.ledger, call) : undefined;
  if (untold && !untold.ok) return untold;
  let result =
    (await heldAnswer(calls.ledger, call)) ??
    (await unlessHeld(calls.ledger, call, await runWrite(calls, { ...call, untold })));

  const since = performance.now();
  for (let asked = pendingIn(result); asked; asked = pendingIn(result)) {
    await waiting.requested?.(asked.id);
    const wasHeld = isHeld(result);
    if ((await onWait?.(asked)) !== 'answer now') await waiting.forDecision(asked.id, signal, since);
    const approval = await approvalNow(calls.ledger, asked.id);
    if (!approval || approval.value === 'pending') break;
    result = await afterDecision(parts, call, approval);
    // An edit may need another decision, and so may a rehearsal. The rest of the wait is left for that.
    if (!isAmended(approval) && (wasHeld || !isHeld(result))) break;
  }

  const pending = pendingIn(result);
  if (!late || !pending || result.ok) return result;
  const key = await keyNow();
  if (signal?.aborted) return result;
  late.calls.keep(key, lateCallOf(parts, call, pending.id));
  return { ...result, message: isHeld(result) ? result.message : runsLaterText(pending.id), runsIfGranted: true };
}

/** What a repeat has in common with the call that it repeats. */
export const keyOf = (state: Conversation, { tool, parsed }: WantedWrite): string =>
  requestKey(bindingNow(state, tool, parsed.text));

export const lateCallOf = (parts: OnCallParts, call: WaitingCall, approval: string): LateCall => ({
  approval,
  async finish(id) {
    const decided = await approvalNow(parts.calls.ledger, id);
    return decided && afterDecision(parts, { ...call, signal: parts.waiting.late?.until }, decided);
  },
});

const runsLaterText = (id: string) =>
  `This call was not made yet, because approval ${id} is pending. It runs by itself if the user grants it. To wait for its result, make exactly the same call again: it will not run twice.`;

/** What becomes of a call that has waited for this approval. */
async function afterDecision(parts: OnCallParts, call: WaitingCall, approval: Approval): Promise<Result> {
  const { value, context } = approval;
  // After an edit, `runWrite` also says what was changed.
  const goesOn = value === 'granted' || value === 'used' || isAmended(approval) || context.amends;
  if (!goesOn) return answerWithoutGrant(approval);
  const run = () => runInTurn(parts, { ...call, awaited: context.id });
  return unlessHeld(parts.calls.ledger, call, await (call.onGranted ? call.onGranted(run) : run()));
}

/** A call that was made in dry run, and sent once its tool went live, is still kept under its first binding. */
async function takeOver(late: LateCalls, ledger: Ledger, { tool, parsed }: WantedWrite): Promise<Result | undefined> {
  const binding = await look(ledger, (state) => bindingNow(state, tool, parsed.text));
  const own = await late.takeOver(requestKey(binding));
  if (own || binding.dryRun) return own;
  const rehearsed = await late.takeOver(requestKey({ ...binding, dryRun: true }));
  return rehearsed?.ok === false && rehearsed.code === 'dry_run' ? undefined : rehearsed;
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
