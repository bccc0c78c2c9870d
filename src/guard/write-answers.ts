import type { WriteCall } from '../../events/guard-events.ts';
import { copyOf } from '../../events/json.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { declinedObstacle, differenceText, OUTDATED } from '../../machines/guard/approval-rule.ts';
import { bindingOf, subjectOf } from '../../machines/guard/binding.ts';
import { readAgainText } from '../../machines/guard/freshness.ts';
import type { Write } from '../../machines/guard/write.ts';
import { doneObstacle, writeOf } from '../../machines/guard/write-rule.ts';
import { summaryOf } from '../../snapshots/approvals.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { WriteDecision, WriteOutcome } from './decide.ts';
import { MAY_HAVE_LANDED, type Refusal, type Result, refusal, refusalBy } from './refusal.ts';

// What the caller of a write is told: what happened, or what stands in the way, and the next step.

const writeOfCall = (state: Conversation, call: WriteCall) => writeOf(state, subjectOf(bindingOf(call)));
const joinSentences = (...sentences: (string | false | undefined)[]) => sentences.filter(Boolean).join(' ');

export function answerNotStarted(state: Conversation, call: WriteCall, { fact, refused }: WriteDecision): Result {
  const mayHaveLanded = writeOfCall(state, call).value === 'unknown' && MAY_HAVE_LANDED;
  const id = fact?.type === 'approval.requested' ? fact.data.id : refused?.obstacle.approval;
  const approval = state.approvals.get(id ?? '');
  if (approval) {
    const answer = answerWithoutGrant(approval);
    const difference = approval.value === 'pending' && differenceText(state, call);
    return { ...answer, message: joinSentences(difference, answer.message, mayHaveLanded) };
  }
  if (!refused) return answerRehearsed(call.tool, mayHaveLanded);
  const { code, message, value } = refused.obstacle;
  if (code !== 'already_done')
    return refusalBy({
      ...refused.obstacle,
      message: joinSentences(message, code !== 'outcome_unknown' && mayHaveLanded),
    });
  // This call only checked whether its earlier attempt had landed, and it has.
  if (call.overtaken && !call.needsApproval) return { ok: true, value };
  return { ...refusal(code, message), value };
}

export const answerDone = (tool: string, write: Write): Refusal => {
  const { code, message, value } = doneObstacle(tool, write);
  return { ...refusal(code, message), value };
};

export function answerRehearsed(tool: string, warning?: string | false): Refusal {
  const message = `${tool} is in dry run: this call was recorded and NOT sent, so nothing has changed. Do not repeat it. Tell the user.`;
  return refusal('dry_run', joinSentences(message, warning));
}

/** The on-call protocol's answer while an approval is pending, or after it has ended without a grant. */
export function answerWithoutGrant(approval: Approval): Refusal {
  const summary = summaryOf(approval);
  if (approval.value === 'rejected' || approval.value === 'revoked') {
    const { code, message } = declinedObstacle(approval);
    return { ...refusal(code, message), approval: summary };
  }
  if (approval.value === 'outdated') return { ...refusal(OUTDATED.code, OUTDATED.message), approval: summary };
  if (approval.value === 'expired') {
    const message = 'Approval for this call has expired, so it was not made. Make the same call to ask again.';
    return { ...refusal('approval_expired', message), approval: summary };
  }
  const message = `This call was not made yet, because approval ${summary.id} is pending. Make exactly the same call again: it runs once the user has granted it.`;
  return { ...refusal('approval_pending', message), approval: summary };
}

export function answerOutcome(
  state: Conversation,
  call: WriteCall,
  { type, data }: WriteOutcome,
  stale: boolean,
): Result {
  if (type === 'write.succeeded') return { ok: true, value: copyOf(data.value) };
  const { value, context } = writeOfCall(state, call);
  // Another attempt under the same key has succeeded meanwhile.
  if (value === 'done' && context.id === data.id) return { ok: true, value: copyOf(context.value) };
  if (type === 'write.lost') {
    // A write that needs no approval can run again after a late success. So its message does not promise that it runs
    // only once.
    const next = !call.needsApproval
      ? 'Make exactly the same call again to check on it.'
      : context.keyed
        ? 'Make exactly the same call again: it cannot be applied twice.'
        : 'Make exactly the same call again to check on it: it will not be sent twice.';
    return refusal(
      'outcome_unknown',
      `${call.tool} may have landed, or not: ${data.message} ${next} Do not reword it.`,
    );
  }
  const mayHaveLanded = (value === 'unknown' || value === 'retrying') && MAY_HAVE_LANDED;
  const failed = `This ${call.tool} call changed nothing: ${data.message}`;
  return refusal(
    stale ? 'stale_read' : 'tool_failed',
    joinSentences(failed, stale && readAgainText(call), mayHaveLanded),
  );
}
