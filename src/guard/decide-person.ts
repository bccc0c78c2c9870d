import type { Fact } from '../../events/event.ts';
import type { PersonDecision } from '../../events/guard-events.ts';
import { canonical } from '../../events/json.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { accepts } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';

const APPROVAL_EVENTS = { grant: 'GRANT', reject: 'REJECT', revoke: 'REVOKE' } as const;

/** The facts to record when a person grants, amends, rejects, revokes or resolves. */
export function decideByPerson(state: Conversation, decision: PersonDecision, at: number): Fact[] {
  const { verb, id, by, reason } = decision;
  if (verb === 'resolve') return decideResolution(state, decision, at);
  const approval = state.approvals.get(id);
  if (!approval) return refuse(decision, 'unknown_approval');
  if (verb === 'amend') {
    const { scope = {} } = decision;
    const amendment = { by, reason, scope: canonical(scope), seq: state.seq + 1 };
    if (!accepts(approval, { type: 'AMEND', at, amendment })) return refuse(decision, 'illegal_transition');
    return [{ type: 'approval.amended', data: { id, by, reason, scope } }];
  }
  if (!accepts(approval, { type: APPROVAL_EVENTS[verb], at, by })) return refuse(decision, 'illegal_transition');
  if (verb === 'revoke') return [{ type: 'approval.revoked', data: { id, by, reason, objection: true } }];
  return [{ type: verb === 'grant' ? 'approval.granted' : 'approval.rejected', data: { id, by, reason } }];
}

/** A person may name the write by its own id, by the approval that it started under, or by its newest approval. */
function decideResolution(state: Conversation, decision: PersonDecision, at: number): Fact[] {
  const { by, reason, applied = false } = decision;
  const named = state.approvals.get(decision.id)?.context;
  const subject = named ? subjectOf(named) : state.subjects.get(decision.id);
  if (subject === undefined) return refuse(decision, 'unknown_approval');
  const write = writeOf(state, subject);

  const namesApproval = decision.id === write.context.approval || decision.id === state.latest.get(subject);
  const id = namesApproval ? write.context.id : decision.id;
  if (!accepts(write, { type: applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id }))
    return refuse(decision, 'illegal_transition');
  const facts: Fact[] = [{ type: 'write.resolved', data: { id, by, reason, applied } }];
  // The person may be wrong that the write was not applied, so another attempt needs a new approval.
  for (const approval of applied ? [] : state.live.of(subject)) {
    if (!accepts(approval, { type: 'REVOKE', at, by })) continue;
    facts.push({
      type: 'approval.revoked',
      data: { id: approval.context.id, by, reason: 'Its write was resolved as not applied.', objection: false },
    });
  }
  return facts;
}

const refuse = (ruling: PersonDecision, code: 'unknown_approval' | 'illegal_transition'): Fact[] => [
  { type: 'decision.refused', data: { ruling, code } },
];
