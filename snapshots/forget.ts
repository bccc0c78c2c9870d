import type { Conversation } from './conversation.ts';

/**
 * Drops finished approvals and writes, so that checking a log of any length takes bounded memory. What is legal next
 * stays the same, since no event may name them again. Refusals would change, so the guard never does this.
 */
export function forgetSettled(state: Conversation): void {
  const { approvals, latest, writes, subjects } = state;
  if (!(approvals instanceof Map && latest instanceof Map && writes instanceof Map && subjects instanceof Map)) return;
  for (const id of approvals.keys()) if (!state.live.has(id)) approvals.delete(id);
  for (const [subject, id] of latest) if (!approvals.has(id)) latest.delete(subject);
  for (const [subject, write] of writes) if (write.value === 'done') writes.delete(subject);
  for (const [id, subject] of subjects) if (!writes.has(subject)) subjects.delete(id);
}
