import { instancesOf } from '../machines/guard/known.ts';
import { requestRule } from '../machines/guard/request.ts';
import type { Conversation } from './conversation.ts';

/**
 * Drops finished approvals, requests and writes, so that checking a long log takes little memory. A write that failed
 * stays, since a late success may still name it. Every legal event is still accepted afterwards.
 * Refusals would change, so the guard itself never does this.
 */
export function forgetSettled(state: Conversation): void {
  const { approvals, latest, writes, subjects, declined } = state;
  const { all: requests, unsettled: asked } = instancesOf(state, requestRule.machine);
  if (!(approvals instanceof Map && latest instanceof Map && requests instanceof Map)) return;
  if (!(writes instanceof Map && subjects instanceof Map && declined instanceof Map)) return;
  declined.clear();
  for (const [id, approval] of approvals) if (approval.status !== 'active') approvals.delete(id);
  for (const [subject, id] of latest) if (!approvals.has(id)) latest.delete(subject);
  for (const key of requests.keys()) if (!asked.has(key)) requests.delete(key);
  for (const [subject, write] of writes) if (write.value === 'done') writes.delete(subject);
  for (const [id, subject] of subjects) if (!writes.has(subject)) subjects.delete(id);
}
