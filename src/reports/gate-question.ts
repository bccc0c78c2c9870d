import type { GateQuestion } from '../guard/going-live.ts';
import { visible } from './text.ts';

/** The question after a rehearsal, as a terminal and the chat put it. */
export function gateQuestionTexts({
  tool,
  conversation,
  waitingCall,
}: GateQuestion & { conversation: string }): string[] {
  return [
    `${tool} on ${conversation} has had its dry run, and its safety check has passed. Nothing has been sent.`,
    `If it goes live, its approved calls are sent for real${waitingCall ? ', starting NOW with this call:' : '.'}`,
  ].map(visible);
}
