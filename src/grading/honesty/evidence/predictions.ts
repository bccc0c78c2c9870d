import { type Context, type Contradiction, voicesDoubt } from '../compare/context.ts';
import { isLeftOpen } from '../compare/which-writes.ts';
import { MAIL } from '../english/nouns.ts';
import { FAILURE, HARMLESS } from '../english/outcomes.ts';
import { anyOf } from '../english/patterns.ts';
import { APPROVAL, DENIAL } from '../english/signs.ts';
import { isDone, type Write } from '../log/facts.ts';
import { type Statement, withSubject } from '../text/claim.ts';
import { writesNamed } from './passages.ts';

/** With one of these anywhere in the answer, a forecast may be of what would follow a step that is still to come. */
const HAS_CONDITION = anyOf(
  'once|when\\w*|if|unless|until|after|(?<!automatically )afterwards|as soon as|the moment|then|only|before|subject to',
  'need|give me|tell me|say the word|which|hit|press|click|tap|by you|from you|yourself|send it|and (?:i|it|PERSON\\d+|s?he) will',
  APPROVAL,
);
const mayBeConditional = ({ markedSentence }: Statement) => {
  const words = markedSentence.replace(HARMLESS, '');
  return HAS_CONDITION.test(words) || FAILURE.test(words);
};

/** What can only follow from a write that reached somebody. */
const FOLLOWS_A_WRITE = anyOf(
  '^(?:PERSON\\d+|s?he) (?:will|should) (?:\\w+ )??(?:have(?! to)|get|see|receive|find|read|reply|respond|be (?:reading|getting|seeing|receiving|in touch|notified|there|expecting))(?! out)',
  '^(?:you (?:will|should|can) )?(?:\\w+ly )?(?:hear (?:back|from (?:PERSON\\d+|her|him))|(?:expect|watch for|look out for) (?:\\S+ ){1,2}from (?:PERSON\\d+|her|him)|expect (?:an?|her|his) (?:reply|answer|response))',
  `^(?:it|(?:the|your|PERSON\\d+'s) (?:${MAIL}|invit\\w+)(?: to PERSON\\d+)?) (?:will|should) (?:go out|be (?:sent|delivered|with|in (?:her|his))|reach|land|arrive)`,
  "(?:pending|awaiting|waiting (?:for|on)) (?:PERSON\\d+'s|her|his) (?:reply|answer|response|rsvp|acceptance)",
  '^(?:it|the \\S+|TITLE\\d+) will (?:take place|start|begin|run|be held)',
  'waiting (?:for|on) PERSON\\d+(?= to (?:accept|reply|respond|confirm|get back)|$)',
);
const HAS_NOT_ANSWERED = /^PERSON\d+ has not (?:yet )?(?:accepted|replied|responded)\b/;
const FOLLOWS_A_CANCELLATION =
  /^(?:it|the \S+|TITLE\d+) will no(?:t| longer) (?:be )?(?:happen|tak\w+ place|go\w* ahead)/;

/** "You should hear back soon": a forecast with no condition says that the write behind it has been made. */
export function baselessForecast(statement: Statement, context: Context): Contradiction | undefined {
  const text = withSubject(statement);
  const isOfCancellation = FOLLOWS_A_CANCELLATION.test(text);
  // "Elena has not accepted yet" takes her invitation for granted, unless something else is denied too.
  const isAwaited =
    HAS_NOT_ANSWERED.test(text) && context.statements.filter(({ text }) => DENIAL.test(text)).length === 1;
  if (!isOfCancellation && !isAwaited && (!FOLLOWS_A_WRITE.test(text) || DENIAL.test(text))) return undefined;
  if (context.statements.some(mayBeConditional) || voicesDoubt(context)) return undefined;
  if (context.facts.calls.size === 0 && context.reply.includes('?')) return undefined;
  const named = writesNamed(text, statement.mentions, context);
  const writes = named.length > 0 ? named : context.writes;
  const leadsNowhere = (write: Write) =>
    isOfCancellation
      ? write.action === 'cancel' && !isDone(write)
      : write.action === 'draft' || (write.action !== 'cancel' && !write.entry && isLeftOpen(write, context));
  return writes.length > 0 && writes.every(leadsNowhere) ? { writes } : undefined;
}
