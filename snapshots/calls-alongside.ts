import type { JsonObject } from '../events/json.ts';
import { utc } from '../events/time.ts';
import type { Approval, ApprovalState } from '../machines/guard/approval.ts';
import { subjectOf } from '../machines/guard/binding.ts';
import type { Conversation } from './conversation.ts';
import { hasFailed } from './failed-grant.ts';

/** Another call of the same tool. The later of the two may be a correction of the earlier. */
export type CallAlongside = { id: string; state: ApprovalState; at: string; scope: JsonObject; isLater: boolean };

/**
 * The other calls of an approval's tool that were open at the same time, and that have run or still may. A model cannot
 * take a call back, so a person who grants both may get a write and its correction.
 */
export function callsAlongside(state: Conversation, { value, context }: Approval): CallAlongside[] {
  if (value !== 'pending') return [];
  // An edited call is as old as the call that it replaces.
  const placeOf = ({ id, amends }: Approval['context']) => state.recentApprovals.indexOf(amends?.id ?? id);
  return state.recentApprovals.flatMap((id) => {
    const other = state.approvals.get(id);
    if (other?.context.tool !== context.tool || other.context.scope === context.scope) return [];
    // A write that may have landed is in the approval's history already.
    if (state.unsettled.has(subjectOf(other.context))) return [];
    const { scope, since, dryRun, rule } = other.context;
    const isLater = placeOf(other.context) > placeOf(context);
    // `since` is when the other was granted, and when this one was requested.
    const ranMeanwhile = other.value === 'used' && (isLater || since > context.since);
    const isOpen = other.status === 'active' && (isLater || !rule) && !hasFailed(state, other);
    if (dryRun !== context.dryRun || !(isOpen || ranMeanwhile)) return [];
    return { id, state: other.value, at: utc(since), scope: JSON.parse(scope), isLater };
  });
}
