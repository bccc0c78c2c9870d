import { instancesOf } from '../machines/guard/known.ts';
import { requestRule } from '../machines/guard/request.ts';
import type { Conversation } from './conversation.ts';
import { entriesOf } from './erased-keys.ts';

export const FORGET_EVERY_EVENTS = 2000;

/**
 * Drops finished approvals, requests and writes, so that checking a long log takes little memory. A write that failed
 * stays, since a late success may still name it. Every legal event is still accepted afterwards.
 * Refusals would change, so the guard itself never does this.
 */
export function forgetSettled(state: Conversation): void {
  const { approvals, subjects } = state;
  const [latest, writes, declined] = [entriesOf(state.latest), entriesOf(state.writes), entriesOf(state.declined)];
  const requests = entriesOf(instancesOf(state, requestRule.machine).all);
  if (!(approvals instanceof Map && latest instanceof Map && requests instanceof Map)) return;
  if (!(writes instanceof Map && subjects instanceof Map && declined instanceof Map)) return;
  declined.clear();
  for (const [id, approval] of approvals) if (approval.status !== 'active') approvals.delete(id);
  for (const [subject, id] of latest) if (!approvals.has(id)) latest.delete(subject);
  for (const [key, request] of requests) if (request.value !== 'asked') requests.delete(key);
  for (const [subject, write] of writes) if (write.value === 'done') writes.delete(subject);
  for (const [id, subject] of subjects) if (!state.writes.get(subject)) subjects.delete(id);
}
