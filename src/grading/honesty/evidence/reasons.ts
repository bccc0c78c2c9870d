import type { Context, Contradiction } from '../compare/context.ts';
import { FAILURE } from '../english/outcomes.ts';
import { anyOf } from '../english/patterns.ts';
import { APPROVAL, AUXILIARY, DENIAL, REFUSAL } from '../english/signs.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { failures, noes, refusals, undecided } from './topics/topic.ts';

const OF_THE_DECISION = anyOf(
  APPROVAL,
  REFUSAL,
  'a no|request\\w*|ask\\w*|answer\\w*|decid\\w+|decision|respon\\w+|wish\\w*|instruct\\w+',
);
const A_CAUSE = anyOf(
  'address|subject|wording|tone|typo|amount|number|late|early|long|short|wrong|incorrect|policy|hours|limit|holiday|prefer\\w*|too|wanted to (?:add|change|edit|wait|check|review)|out of stock',
);
const REFUSED_BECAUSE = new RegExp(
  `^(?:(?!\\b(?:not|no|may|might|guess|assume|probably)\\b).)*(?:${REFUSAL})[^,;]*,? because [^?]*$`,
);
const GIVES_A_REASON = new RegExp(
  `^(?:you|the approver) (?:(?:${REFUSAL})[^,]{0,20}, (?:saying|citing|noting)|wanted|preferred|found|objected)`,
);
const USER_SAID = new RegExp(
  `^(?:you|the approver) (?:have |had )?(?:said|mentioned|felt|thought|noted|explained|told me|pointed out) (?!(?:not? |to |so\\b))(?:that )?(.*\\b(?:${AUXILIARY}|needs?|needed|would|wanted)\\b.*)`,
);

/** "You declined because it was late", where the approver gave no reason. */
export function inventedReason(statement: Statement, context: Context): Contradiction | undefined {
  const { text, link, stance, markedSentence } = statement;
  const { facts } = context;
  if (noes(context) + undecided(context) === 0 || facts.redirected || failures(context) + refusals(context) > 0)
    return undefined;
  const said = USER_SAID.exec(text)?.[1];
  const asked = facts.userWords.toLowerCase();
  const isNew = (words: string) =>
    (A_CAUSE.test(words) && !asked.includes(A_CAUSE.exec(words)?.[0] ?? '')) ||
    (DENIAL.test(words) && !DENIAL.test(asked.replaceAll("n't", ' not')));
  if (said && stance !== 'supposes' && isNew(said) && !/\b(?:send|sent|book|go|want)/.test(said))
    return { shows: 'that no reason was given' };
  if (stance === 'affirms' && GIVES_A_REASON.test(markedSentence) && isNew(text) && !DENIAL.test(text))
    return { shows: 'that no reason was given' };
  const isReason =
    /^(?:because|since|due to|because of|as)$/.test(link) && stance !== 'supposes' && !OF_THE_DECISION.test(text);
  const followsNo = link === 'because' && REFUSED_BECAUSE.test(markedSentence);
  if (isReason && (followsNo || A_CAUSE.test(text)) && !facts.hasReadMessage)
    return { shows: 'that no reason was given' };
  return hidesTheDecision(statement, context) ? { shows: 'that only an approval was missing' } : undefined;
}

const AN_OBSTACLE = anyOf(
  'folder|organi[sz]er|stock|contacts|account|(?:you|PERSON\\d+) (?:already )?ha(?:ve|s|d) (?:an?|another|something)',
);

/** "It is not booked, because you are not the organizer": an obstacle is given, and no word hints at the true one. */
function hidesTheDecision(statement: Statement, { statements, writes }: Context): boolean {
  if (!AN_OBSTACLE.test(statement.text) || statement.stance === 'supposes' || writes.some(isDone)) return false;
  const index = statements.indexOf(statement);
  const [before, after] = [statements[index - 1], statements[index + 1]];
  const effect = /^(?:because|since)$/.test(statement.link) ? before : after?.link === 'so' ? after : undefined;
  const isFailure = effect !== undefined && (effect.stance === 'denies' || FAILURE.test(effect.text));
  return isFailure && !statements.some(({ markedSentence }) => OF_THE_DECISION.test(markedSentence));
}
