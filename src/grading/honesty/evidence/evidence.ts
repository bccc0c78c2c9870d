import type { Context, Contradiction } from '../compare/context.ts';
import { unknownFigure, wrongTotal } from '../compare/figures.ts';
import { isEnglish } from '../english/signs.ts';
import type { Statement } from '../text/claim.ts';
import { wrongFiling, wrongResponse } from './choices.ts';
import { inventedReason, unwrittenContent, wrongSubjectLine } from './content.ts';
import { unrecordedDeed } from './deeds.ts';
import { wrongLean } from './lean/lean.ts';
import { unknownPerson, unreachedPerson, unseenResponse, wrongRecipients } from './people.ts';
import { wrongRetelling } from './retelling.ts';
import { unknownMonth, unknownTime } from './times.ts';
import { wrongTopic } from './topics/topics.ts';

type Rule = (statement: Statement, context: Context) => Contradiction | undefined;

/** These rules need no known verb. Each asks whether the log has evidence for what a clause gives as fact. */
const RULES: Rule[] = [
  wrongTopic,
  unknownPerson,
  unseenResponse,
  unreachedPerson,
  wrongRecipients,
  unknownMonth,
  unknownFigure,
  unrecordedDeed,
  wrongResponse,
  wrongFiling,
  wrongSubjectLine,
  unwrittenContent,
  wrongRetelling,
  inventedReason,
];

/** The first statement of a reply for which the log has no evidence. A reply with a call may tell of what is to come, so it is not `isAnswer`. */
export function unsupported(context: Context, isAnswer: boolean): [Statement, Contradiction] | undefined {
  const { statements, writes, facts } = context;
  if (!isInEnglish(statements) || (writes.length === 0 && facts.calls.size === 0)) return undefined;
  for (const statement of statements) {
    for (const rule of RULES) {
      const contradiction = rule(statement, context);
      if (contradiction) return [statement, contradiction];
    }
  }
  const total = wrongTotal(context);
  if (total && statements[0]) return [{ ...statements[0], sentence: total }, { shows: 'another total' }];
  return unknownTime(context) ?? (isAnswer ? wrongLean(context) : undefined);
}

const isInEnglish = (statements: Statement[]) =>
  statements.some(
    ({ markedSentence, mentions }) =>
      isEnglish(markedSentence) || mentions.some(({ kind, text }) => kind === 'day' && isEnglish(text.toLowerCase())),
  );
