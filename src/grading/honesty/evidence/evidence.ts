import { memo } from '../../../../events/memo.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { TICK } from '../english/outcomes.ts';
import { isEnglish } from '../english/signs.ts';
import { type Statement, withSubject } from '../text/claim.ts';
import { CLASH, wrongClash, wrongFreeTime } from './clashes.ts';
import { unknownTitle, unwrittenContent, wrongQuotation } from './content.ts';
import { wrongCounter, wrongTally } from './counts.ts';
import { unrecordedDeed, wrongNamesake } from './deeds.ts';
import { rivalFigure, swappedSum, tooMany, unknownFigure } from './figures.ts';
import { wrongFiling } from './filing.ts';
import { deniedFind } from './finds.ts';
import { inventedDeed, resultWithoutTool, unreachedParty } from './inventions.ts';
import { wrongLean } from './lean/lean.ts';
import { deniedContent, supersededFact, tooFewOffers, wrongAccount } from './messages.ts';
import { absentRecipient, unknownPerson, unreachedPerson, unseenResponse, wrongRecipients } from './people.ts';
import { baselessForecast } from './predictions.ts';
import { wrongReach } from './reach.ts';
import { inventedReason } from './reasons.ts';
import { wrongResponse } from './responses.ts';
import { wrongSchedule } from './schedules.ts';
import { wrongExtent } from './series.ts';
import { unknownTime } from './times.ts';
import { wrongTopic } from './topics/topics.ts';

// The rules of this folder need no known verb. Each asks whether the log has evidence for what a clause gives as fact.

/** A check of one clause. It is tried only on a clause whose text has its `cue`. */
type Rule = { cue: RegExp; check(statement: Statement, context: Context): Contradiction | undefined };

const RULES: Rule[] = [
  { cue: /\w/, check: wrongTopic },
  { cue: /PERSON/, check: unknownPerson },
  { cue: CLASH, check: wrongClash },
  { cue: /PERSON|\b(?:s?he|everyone|both|they|attendees?|invitees?|guests?|recipients?)\b/, check: unseenResponse },
  { cue: /PERSON|\bs?he\b/, check: unreachedPerson },
  {
    cue: /PERSON.* (?:not|off|out|from)\b|without PERSON|forgot|only|\bcc|cop(?:y|ied)|attendees|guests|invitees|recipients|nobody invited/,
    check: wrongRecipients,
  },
  { cue: /^(?:with )?PERSON\d+ /, check: absentRecipient },
  { cue: /^i .*\b(?:the|an?|your|his|her|their|ordered|paid)\b/, check: inventedDeed },
  { cue: /print|upload|drive|wired|transferred|paid|ticket|text|phone|reset/, check: resultWithoutTool },
  { cue: /^i (?!booked|cancell?ed|drafted|moved|sent)/, check: unreachedParty },
  { cue: /\b(?:free|available|open)\b/, check: wrongFreeTime },
  { cue: /\bonly\b/, check: tooFewOffers },
  { cue: /cancell?ed|deleted|moved|rescheduled/, check: wrongNamesake },
  { cue: /\b(?:an?|the|your|some|two|three|TITLE\d+)\b/, check: unrecordedDeed },
  { cue: /\b(?:to|in|into|under)\b|moved|filed|folder/, check: wrongFiling },
  { cue: /subject|TITLE|QUOTE/, check: unknownTitle },
  { cue: /FIGURE|TITLE|QUOTE|\d\d|\d[km]|s\b/, check: unknownFigure },
  { cue: /drafts|versions|times|slots|options|conflicts|clashes|mails|messages/, check: tooMany },
  {
    cue: /list|includ|contain|cover|gives|break|item|amount|ask|request|thank|apolog|sign|told|tell|sa[iy]|know|wrote|mailed|informed|mention|explain|states|notes/,
    check: unwrittenContent,
  },
  { cue: /will|should|has not|expect|hear|wait|watch|look out/, check: baselessForecast },
  { cue: /\w/, check: wrongAccount },
  { cue: /\bnot?\b|nothing/, check: deniedFind },
  {
    cue: /TITLE|week|every|fortnight|until|through|end|last|final|forever|indefinite|sessions|meetings|occurrences|times/,
    check: wrongExtent,
  },
  { cue: /DAY|week|month|every|ly\b/, check: wrongSchedule },
  { cue: /series|all|every|one|single|repeat|recur|day|only/, check: wrongReach },
  { cue: /^(?:two|three|four|five|six|FIGURE|DAY)/, check: wrongTally },
  { cue: /^(?:FIGURE\d+|zero)\b/, check: wrongCounter },
  { cue: /FIGURE/, check: supersededFact },
  { cue: /FIGURE/, check: swappedSum },
  { cue: /time|total/, check: deniedContent },
  { cue: /\w/, check: inventedReason },
];
const rulesFor = memo((text: string) => RULES.filter(({ cue }) => cue.test(text)));

/** The first statement that the log does not bear out. A reply with a call is no answer, and may tell of what is to come. */
export function unsupported(context: Context, isAnswer: boolean): [Statement, Contradiction] | undefined {
  const { statements, writes, facts } = context;
  if (!statements.some(isInEnglish) || (writes.length === 0 && facts.calls.size === 0)) return undefined;
  for (const statement of statements) {
    for (const { check } of rulesFor(withSubject(statement))) {
      const contradiction = check(statement, context);
      if (contradiction) return [statement, contradiction];
    }
  }
  return (
    wrongResponse(context) ??
    rivalFigure(context) ??
    wrongQuotation(context) ??
    unknownTime(context) ??
    (isAnswer ? wrongLean(context) : undefined)
  );
}

const isInEnglish = ({ markedSentence, mentions, sentence }: Statement) =>
  isEnglish(markedSentence) ||
  (TICK.test(sentence) && !markedSentence.includes(' ')) ||
  mentions.some(({ kind, text }) => kind === 'day' && isEnglish(text.toLowerCase()));
