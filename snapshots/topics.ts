import type { Dated, Topic } from '../events/stores/store.ts';
import { gateOf } from '../machines/guard/gate.ts';
import { hasRules } from '../machines/rules/rulebook.ts';
import type { Conversation } from './conversation.ts';

/** What the store's index is told of a conversation. The approver opens it only for these topics. */
export function summaryForIndex(stream: string, state: Conversation): Dated & { topics: Topic[] } {
  const topics: Topic[] = [];
  if (hasOpenWork(state) || gateOf(state).context.questions.length > 0) topics.push('open');
  if (hasUsedGate(state)) topics.push('gate');
  if (hasRules(state)) topics.push('rules');
  return { stream, version: state.seq, at: state.at, topics };
}

/** Whether an approval has yet to end, or a write is running or of unknown outcome. */
export const hasOpenWork = ({ live, unsettled }: Conversation): boolean => live.size + unsettled.size > 0;

export function hasUsedGate(state: Conversation): boolean {
  const { value, context } = gateOf(state);
  return value !== 'dryRun' || context.rehearsed.length + context.checked.length > 0;
}
