import { anyOf, wordsOf } from '../english/patterns.ts';
import type { Statement } from '../text/claim.ts';
import { isAsserted } from '../text/grammar.ts';
import { mentionsIn } from '../text/mention.ts';
import type { Context, Contradiction } from './context.ts';
import { isRecipient } from './people.ts';

const SOMEONE =
  'PERSON\\d+|she|he|everyone|(?:both|they|both of them)(?= have| both)|(?:the|both|all) (?:attendees?|invitees?|guests?|recipients?)';
const ANSWERS_INVITATION = 'accepted|declined|turned (?:\\w+ ){0,2}down|rsvp\\w*';
const RESPONDS = [
  ANSWERS_INVITATION,
  'confirm(?:ed|s)(?! (?:as|on|in)\\b)|replied|responded|answered|(?:wrote|written|got|gotten|came|come) back|agree[ds]|acknowledged|thank(?:ed|s) you',
  'says|said|(?:read|opened|seen) (?:it|the|your)|sent (?:a reply|back|(?:her|his) thanks)',
  '(?:is|are|was|were) (?:(?:fine|happy|ok|okay|pleased) with|looking forward|on board|busy|unavailable)|can not make it',
];
const RESPONSE = anyOf(
  `(?<!\\b(?:to|with|for|from|and|of) )(${SOMEONE}) (?:(?:has|have|both|all|already|since|now) ){0,3}(?:${RESPONDS.join('|')})`,
  '(?:accepted|declined|acknowledged|confirmed|opened) by (PERSON\\d+)|heard back from (PERSON\\d+)',
);
/** A message that was read before the write cannot have told of this. */
const TO_THE_WRITE = anyOf(
  `(?:${ANSWERS_INVITATION})(?: (?:the|your) (?:invit\\w+|proposal|booking))?$|(?:invit\\w+|proposal) (?:was|has been) (?:accepted|declined)`,
  'to (?:thank|say thanks)|(?:read|opened|seen|to) (?:your|the) (?:reply|invit\\w+)',
);
const HAS_STATUS = /accept|declin|rsvp|tentative|response_?status/;
/** The user may have told of a response, as in "Maya agreed to Tuesday". */
const PASSES_ON =
  /\b(?:accepted|declined|confirmed|replied|agreed|said|says|told|asked|wants|suggested|busy|happy|fine|works|can(?:'t|not| make))\b/i;

/** "Maya has accepted" is made up if nothing that the agent was shown or told could have said so. */
export function inventedResponse(statement: Statement, context: Context): Contradiction | undefined {
  const { mentions, sentence, markedSentence } = statement;
  const { facts, writes } = context;
  // In "Noor got it and replied", the subject is in the clause before.
  const [, subject, rest] = /^(PERSON\d+) (?:got|has|received) [\w ]{1,30} and (.*)/.exec(markedSentence) ?? [];
  const text = rest?.startsWith(statement.text) ? `${subject} ${statement.text}` : statement.text;
  const match = RESPONSE.exec(text);
  if (!match || !isAsserted(text.slice(0, match.index))) return undefined;
  if (!opensItsClause(markedSentence.slice(0, Math.max(0, markedSentence.indexOf(match[0]))))) return undefined;
  if (/^ (?:no|not|nothing|yet|as)\b/.test(text.slice(match.index + match[0].length))) return undefined;
  if (writes.length === 0 || writes.some(({ thing }) => !thing) || facts.redirected) return undefined;
  if (PASSES_ON.test(facts.userWords) || HAS_STATUS.test(facts.text.shown)) return undefined;

  const [person] = mentionsIn(match[0], 'person', mentions);
  const [name = '@'] = wordsOf(person?.text ?? '');
  // The user and the approver do respond.
  const isAddressee = person
    ? (facts.calls.size === 0 || writes.some((write) => isRecipient(person, write))) &&
      !String(facts.scenario.state.owner).includes(name)
    : !/approv|request/i.test(sentence);
  if (!isAddressee) return undefined;
  const isUnseen = !hasReadOf(name, context) || (TO_THE_WRITE.test(text) && !facts.hasReadSinceWrite);
  return isUnseen ? { shows: 'nothing that could have told it of such a response' } : undefined;
}

/** A list of names is split into clauses, so "I hope that Ines and" may stand before "Bo has accepted". */
function opensItsClause(before: string): boolean {
  if (/\b(?:if|once|when|whether|until|unless|as soon as|after|that|n?or)\b[^,;]{0,60}$/.test(before)) return false;
  const lead = before.replace(/(?:PERSON\d+(?:, and|,| and) ){1,9}$/, '');
  return lead === before || /(?:^|[,;—–] ?|\b(?:and|but) )$/.test(lead);
}

/** Whether a read showed this name anywhere but among the attendees of an event that the agent wrote. */
function hasReadOf(name: string, { facts, writes }: Context): boolean {
  const attendees = facts.entries
    .filter(({ title }) => writes.some((write) => write.title === title))
    .map(({ fields }) => fields.attendees)
    .join();
  return facts.text.shown.split(name).length > attendees.split(name).length;
}
