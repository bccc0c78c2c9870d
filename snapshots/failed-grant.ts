import type { Approval } from '../machines/guard/approval.ts';
import { subjectOf } from '../machines/guard/binding.ts';
import { writeOf } from '../machines/guard/write-rule.ts';
import type { Conversation } from './conversation.ts';

/** Whether a granted call was made and failed cleanly. Its grant still holds, but nothing runs unless it is made again. */
export function hasFailed(state: Conversation, { value, context }: Approval): boolean {
  if (value !== 'granted') return false;
  const write = writeOf(state, subjectOf(context));
  return write.value === 'ready' && write.context.approval === context.id;
}
