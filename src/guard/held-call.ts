import { utc } from '../../events/time.ts';
import type { Binding } from '../../machines/guard/binding.ts';
import { gateOf, waitsToGoLive } from '../../machines/guard/gate.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { bindingNow } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { type Refusal, type Result, refusal } from './refusal.ts';
import type { WantedWrite } from './wanted-write.ts';

// A call that has been rehearsed is held while its person is asked whether the tool goes live.

/** The answer for a call that is held. To its caller, the person's decision is still pending. */
export async function heldAnswer(ledger: Ledger, { tool, parsed }: WantedWrite): Promise<Refusal | undefined> {
  if (!tool.gated) return undefined;
  const binding = { ...bindingNow(ledger.state, tool, parsed.text), dryRun: true } as const;
  const held = (state: Conversation) => {
    const id = approvalFor(state, binding);
    return waitsToGoLive(state, id) ? gateOf(state).context.awaited.find(({ approval }) => approval === id) : undefined;
  };
  const waiting = gateOf(ledger.state).context.questions.length > 0 && (await look(ledger, held, { binding }));
  if (!waiting) return undefined;
  const message = `This call has not been sent yet. The user has approved its dry run, and is being asked whether ${tool.name} goes live. To wait for its result, make exactly the same call again: it will not run twice.`;
  const approval = { id: waiting.approval, state: 'pending', expiresAt: utc(waiting.until) } as const;
  return { ...refusal('approval_pending', message), approval, waitsToGoLive: true };
}

export const isHeld = (result: Result): boolean => !result.ok && result.waitsToGoLive === true;

/** The result of a call, unless it was a rehearsal after which the call is held. */
export const unlessHeld = async (ledger: Ledger, call: WantedWrite, result: Result): Promise<Result> =>
  (!result.ok && result.code === 'dry_run' && (await heldAnswer(ledger, call))) || result;

/** Whether the call that was rehearsed under this approval has since been given one for a live write. */
export const hasLiveApproval = (state: Conversation, binding: Binding, rehearsedUnder: string): boolean =>
  !binding.dryRun && state.approvals.get(approvalFor(state, binding) ?? '')?.context.previous === rehearsedUnder;
