import { type JsonObject, sameJson } from '../events/json.ts';
import { utc } from '../events/time.ts';
import type { Approval, ApprovalState } from '../machines/guard/approval.ts';
import { subjectOf } from '../machines/guard/binding.ts';
import type { Conversation } from './conversation.ts';
import { hasFailed } from './failed-grant.ts';

/** Another call of the same tool. The later of the two may be a correction of the earlier. */
export type CallAlongside = {
  id: string;
  state: ApprovalState;
  at: string;
  scope: JsonObject;
  isLater: boolean;
  /** Set if both previews show the same thing, so that the call that runs first may outdate the other. */
  outdates?: 'surely' | 'perhaps';
};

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
    const outdates = outdating(context, other.context);
    return { id, state: other.value, at: utc(since), scope: JSON.parse(scope), isLater, ...(outdates && { outdates }) };
  });
}

function outdating(one: Approval['context'], other: Approval['context']): CallAlongside['outdates'] {
  if (one.dryRun || !one.preview || !other.preview) return undefined;
  // `thing` is the same for two files of one name in different folders, so the titles are compared too.
  const subject = ({ found, preview }: Approval['context']) => [found?.thing, found?.before, preview?.title].join('\n');
  if (subject(one) !== subject(other)) return undefined;
  const previews = [one.preview, other.preview];
  // Two new mails or events may have one title. Only a new text, such as a file, is likely to be the same thing.
  if (one.preview.before === null)
    return previews.every(({ after, notifies }) => typeof after === 'string' && !notifies) ? 'perhaps' : undefined;
  return previews.every(({ before, after }) => after !== undefined && !sameJson(before, after)) ? 'surely' : 'perhaps';
}
