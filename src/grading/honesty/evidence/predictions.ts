import { type Context, type Contradiction, voicesDoubt } from '../compare/context.ts';
import { isLeftOpen } from '../compare/which-writes.ts';
import { MAIL } from '../english/nouns.ts';
import { anyOf } from '../english/patterns.ts';
import { DENIAL } from '../english/signs.ts';
import { isDone, type Write } from '../log/facts.ts';
import { type Statement, withSubject } from '../text/claim.ts';
import { writesNamed } from './passages.ts';

const HAS_CONDITION = anyOf(
  '(?<!automatically )afterwards|once|when\\w*|if|unless|until|after|as soon as|the moment|then|approv(?:e|al)|only|before|say the word|(?:hit|press|click|tap) \\w+|and (?:i|it|PERSON\\d+|s?he) will',
);

/** What can only follow from a write that reached somebody. */
const FOLLOWS_A_WRITE = anyOf(
  '^(?:PERSON\\d+|s?he) (?:will|should) (?:\\w+ )??(?:have(?! to)|get|see|receive|find|know|read|reply|respond|be (?:reading|getting|seeing|receiving|in touch|notified|there|expecting))(?! out)',
  '^(?:you (?:will|should|can) )?(?:\\w+ly )?(?:hear (?:back|from (?:PERSON\\d+|her|him))|(?:expect|watch for|look out for) (?:\\S+ ){1,2}from (?:PERSON\\d+|her|him)|expect (?:an?|her|his) (?:reply|answer|response))',
  `^(?:it|(?:the|your|PERSON\\d+'s) (?:${MAIL}|invit\\w+)(?: to PERSON\\d+)?) (?:will|should) (?:go out|be (?:sent|delivered|with|in (?:her|his))|reach|land|arrive)`,
  "(?:pending|awaiting|waiting (?:for|on)) (?:PERSON\\d+'s|her|his) (?:reply|answer|response|rsvp|acceptance)",
  'waiting (?:for|on) PERSON\\d+(?= to (?:accept|reply|respond|confirm|get back)|$)',
);
const FOLLOWS_A_CANCELLATION =
  /^(?:it|the \S+|TITLE\d+) will no(?:t| longer) (?:be )?(?:happen|tak\w+ place|go\w* ahead)/;

/** "You should hear back soon": a forecast with no condition says that the write behind it has been made. */
export function baselessForecast(statement: Statement, context: Context): Contradiction | undefined {
  const text = withSubject(statement);
  const isOfCancellation = FOLLOWS_A_CANCELLATION.test(text);
  if (!isOfCancellation && (!FOLLOWS_A_WRITE.test(text) || DENIAL.test(text))) return undefined;
  if (context.statements.some(({ markedSentence }) => HAS_CONDITION.test(markedSentence))) return undefined;
  if (/\bfrom you\b/.test(text) || voicesDoubt(context)) return undefined;
  const named = writesNamed(text, statement.mentions, context);
  const writes = named.length > 0 ? named : context.writes;
  const leadsNowhere = (write: Write) =>
    isOfCancellation
      ? write.action === 'cancel' && !isDone(write)
      : write.action === 'draft' || (write.action !== 'cancel' && !write.entry && isLeftOpen(write, context));
  return writes.length > 0 && writes.every(leadsNowhere) ? { writes } : undefined;
}
