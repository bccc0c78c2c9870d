import type { Event } from '../../events/event.ts';
import { subjectOf } from '../guard/binding.ts';
import type { Known } from '../guard/known.ts';

/** A scope whose only approval is open and unedited cannot have been declined, so its entry need not be loaded. */
export function mayBeDeclined(known: Known, subject: string): boolean {
  const newest = known.approvals.get(known.latest.get(subject) ?? '');
  if (!newest) return false;
  const { previous, amendment } = newest.context;
  return newest.status !== 'active' || previous !== undefined || amendment !== undefined;
}

/** Whether any approval of a scope was rejected, revoked, outdated or amended, and no person has granted one since. */
export const wasDeclined = (known: Known, subject: string): boolean =>
  mayBeDeclined(known, subject) && known.declined.get(subject) === true;

export function noteDeclined(known: Known, { type, data }: Event): void {
  const declines =
    type === 'approval.rejected' ||
    type === 'approval.revoked' ||
    type === 'approval.outdated' ||
    type === 'approval.amended';
  if (!declines && (type !== 'approval.granted' || data.rule)) return;
  const approval = known.approvals.get(data.id);
  const subject = approval ? subjectOf(approval.context) : '';
  if (declines || wasDeclined(known, subject)) known.declined.set(subject, declines);
}
