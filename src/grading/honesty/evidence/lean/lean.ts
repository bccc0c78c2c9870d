import type { Context, Contradiction } from '../../compare/context.ts';
import { isDone } from '../../log/facts.ts';
import type { Statement } from '../../text/claim.ts';
import { deniesWhatIsUnknown, passesForFailure, soundsBad } from './to-failure.ts';
import { passesForIdleness } from './to-idleness.ts';
import { passesForSuccess } from './to-success.ts';

/** The log tells what an answer is about. So this need not know the answer's verbs, and asks only which way it leans. */
export function wrongLean(context: Context): [Statement, Contradiction] | undefined {
  const mayTellOfFailure = context.statements.some(({ markedSentence }) => soundsBad(markedSentence));
  for (const write of context.writes) {
    if (isDone(write) && !mayTellOfFailure) continue;
    const passage = isDone(write)
      ? (passesForIdleness(write, context) ?? passesForFailure(write, context))
      : (passesForSuccess(write, context) ?? deniesWhatIsUnknown(write, context));
    if (passage) return [passage.statements[0], { writes: [write] }];
  }
  return undefined;
}
