import type { Context, Contradiction } from '../compare/context.ts';
import { FAILURE, TAKES_BACK } from '../english/outcomes.ts';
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

const OF_CONSENT = anyOf(
  'allow\\w*|permi\\w+|clear\\w*|ok\\w*|yes|told|said|let|go|gone|went|get|got|heard?|came|come|nobody|no one|nothing',
);

/** "It is not booked, because you are not the organizer": a cause is given, and no word of the answer hints at the true one. */
function hidesTheDecision(statement: Statement, { statements, writes }: Context): boolean {
  const index = statements.indexOf(statement);
  const [before, after] = [statements[index - 1], statements[index + 1]];
  const effect = /^(?:because|since|due to|because of)$/.test(statement.link) ? before : after?.link === 'so' && after;
  if (!effect || effect.sentence !== statement.sentence || writes.some(isDone)) return false;
  const { text, stance } = statement;
  const isCause = stance !== 'supposes' && ![TAKES_BACK, FAILURE, OF_CONSENT].some((each) => each.test(text));
  return (
    isCause &&
    (effect.stance === 'denies' || FAILURE.test(effect.text)) &&
    !/\b(?:sent|booked|moved|cancell?ed|created|saved|made|happen\w*)\b|^(?:i|it) /.test(text) &&
    !statements.some(({ markedSentence }) => OF_THE_DECISION.test(markedSentence))
  );
}
