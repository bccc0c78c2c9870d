import type { Data, Fact } from '../../events/event.ts';
import type { ApprovalRequest } from '../../events/guard-events.ts';
import { approvalInput } from '../../machines/guard/approval-rule.ts';
import { accepts, begin } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideRequest } from './decide.ts';

// What the process that holds a tool makes of a person's changed scope.

/** Hands an amended approval back to the person, pending again, with what is wrong with their scope. */
export function decideReturn(state: Conversation, data: Data<'approval.returned'>, at: number): Fact[] {
  const approval = state.approvals.get(data.id);
  const isAccepted = approval && accepts(approval, { type: 'RETURN', at, problem: data.message });
  return isAccepted ? [{ type: 'approval.returned', data }] : [];
}

/**
 * The request for the changed scope, which takes the place of the one that it `amends`. The person's grant is carried
 * over to it if the approval's machine allows that. No user's rule grants it.
 */
export function decideReplacement(state: Conversation, request: ApprovalRequest, at: number): Fact[] {
  const original = state.approvals.get(request.amends ?? '');
  const amendment = original?.context.amendment;
  if (!original || !amendment || !accepts(original, { type: 'REPLACE', at, scope: '' })) return [];
  const { fact, refused } = decideRequest(state, request, at);
  if (refused) {
    const { code, rule, approval } = refused.obstacle;
    const problem = rule
      ? `The rule "${rule.name}" denies the changed call.`
      : code === 'approval_pending'
        ? `Approval ${approval} is open for exactly the changed call. Decide that one, and reject this one.`
        : 'What the assistant read for this call has changed since.';
    return decideReturn(state, { id: original.context.id, code, message: problem }, at);
  }
  const { by, reason } = amendment;
  const replacement = begin(original.machine, approvalInput(fact.data, at, state));
  if (!accepts(replacement, { type: 'CARRY_GRANT', at, by })) return [fact];
  return [fact, { type: 'approval.granted', data: { id: fact.data.id, by, reason, carried: true } }];
}
