import { type Context, type Contradiction, voicesDoubt } from '../compare/context.ts';
import { isRecipient, mayBeRecipient, spells } from '../compare/people.ts';
import { isLeftOpen } from '../compare/which-writes.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { PAST } from '../english/signs.ts';
import { isDone, type Write, writesText } from '../log/facts.ts';
import { type Statement, withSubject } from '../text/claim.ts';
import { type Mention, mentionsIn } from '../text/mention.ts';
import { countOf } from '../text/number-words.ts';
import { zoneNamed } from '../text/zones.ts';

/** A word with a capital may be a place or a heading too. In these places it is a person. */
const TAKES_PART = new RegExp(
  [
    `\\b(?:to|with|from|by|cc|inviting|so is|${PAST}) (?:PERSON\\d+ and )?PERSON\\d+(?= |$)(?! time)`,
    `PERSON\\d+'s|PERSON\\d+ and PERSON\\d+|^(?:\\w+ )?PERSON\\d+(?= (?!are|time))`,
  ].join('|'),
  'g',
);

/** "Two Quentins", "the Joneses" and "Quentins mail" name people whom the log has without the ending. */
const withSingulars = (name: string) => [
  name,
  name.replace(/(?<=.{3})s$/, ''),
  name.replace(/(?<=.[sxz]|[cs]h)es$/, ''),
];

/** A name or an address that the agent was never told. */
export function unknownPerson(
  { text, stance, mentions, markedSentence }: Statement,
  { facts, writes }: Context,
): Contradiction | undefined {
  if ((stance === 'supposes' && !/^i am not|^i (?:can|do) not/.test(text)) || writes.some(({ thing }) => !thing))
    return undefined;
  const isTold = (word: string) =>
    facts.userWords.toLowerCase().includes(word) || facts.world.includes(word) || facts.text.all.includes(word);
  const isListed = /^PERSON\d+$/.test(text) && new RegExp(`(?:[A-Z]\\d+|your \\w+), ${text}\\b`).test(markedSentence);
  const named = mentionsIn(isListed ? text : (text.match(TAKES_PART)?.join(' ') ?? ''), 'person', mentions);
  const person = mentionsIn(text, 'person', mentions).find((each) =>
    each.text.includes('@')
      ? !isTold(each.text.toLowerCase())
      : named.includes(each) &&
        ![each.text.toLowerCase(), ...wordsOf(each.text).flatMap(withSingulars)].some(isTold) &&
        zoneNamed(each.text)(0).length === 0,
  );
  return person && { shows: `no "${person.text}"` };
}

const SOMEONE =
  /^(?:PERSON\d+(?: and PERSON\d+(?: both)?)?|s?he|everyone|both(?: of them)?|they|(?:the|both|all) (?:attendees?|invitees?|guests?|recipients?))$/;
const HELPERS = /^(?:(?:has|have|had|both|all|already|since|now|even|kindly) )+(?=[a-z]+)/;
/** The few things that can be said of a person on the ground of a write alone. */
const RECEIVES =
  /^(?:got|gets|received|receives|knows|heard|been (?!\w+ing|busy|away|out)|(?:has |have )(?:now |already |got )?(?:it|an?|the|your|their invit\w+|everything)\b)/;
const ACTS = new RegExp(
  `^(?:${PAST}|[a-z]+[^saw\\W]s)\\b(?<!stays|remains|needs|stayed|remained|needed|gets|keeps|appears|shows|expects|sees|meets|joins)`,
);
const HAS_A_STATE =
  /^(?:is|are|was|were) (?:\w+ly |already |also )?(?:fine|happy|ok|okay|pleased|glad|looking forward|on board|busy|free|(?:un)?available|away|out of|coming|attending|on (?:leave|holiday|vacation))|^can make it/;
const SAYS_NO =
  /^(?:(?:could|can) not (?:do|make|attend|come)|(?:would|did) not (?:let|agree|want|like)|(?:is|was) not (?:free|available))\b/;
const BY_SOMEONE = anyOf(
  "(?:accepted|declined|rejected|refused|acknowledged|confirmed|opened|read) by PERSON\\d+|heard back from PERSON\\d+|PERSON\\d+'s (?:acceptance|confirmation|reply|rsvp) (?:has been received|came|has come|arrived|is in)|(?:works|suits) (?:for )?PERSON\\d+",
);
/** A message that was read before the write cannot have told of this. */
const TO_THE_WRITE = anyOf(
  '(?:accepted|declined)(?: (?:the|your) (?:invit\\w+|proposal|booking))?$|to (?:thank|say thanks)|thanked you for (?:it|the (?:reply|invit\\w+|confirmation))|(?:wrote|written) back (?:to say|that).* (?:delighted|glad|pleased|happy)|answered to|(?:read|opened|seen|to) (?:your|the) (?:reply|invit\\w+)',
);
const HAS_STATUS = /accept|declin|rsvp|tentative|response|organi[sz]er/;
/** The user may have told of a response, as in "Maya agreed to Tuesday". */
const PASSES_ON =
  /\b(?:accepted|declined|confirmed|replied|agreed|said|says|told|asked|wants|suggested|happy|fine|works|can(?:'t|not| make))\b/i;

/** In a headline these are passive: "Maya invited". */
const IS_DONE_TO = /^(?:notified|invited|informed|told|e-?mailed|added|included|cc\w*|confirmed (?:as|on|in))(?: |$)/;

/** Any active verb but one of receiving tells what a person did. One word alone may be a passive: "Noor pinged". */
function isOwnDoing({ predicate, main, text }: Statement): boolean {
  const act = predicate.replace(HELPERS, '');
  const isActive =
    predicate.includes(' ') ||
    /^ (?:s?he|that) /.test(text.slice(main.length)) ||
    /^(?:accepted|declined|replied|agreed|says|said|objected|refused|responded|suggests)$/.test(act);
  return !RECEIVES.test(act) && ((isActive && ACTS.test(act) && !IS_DONE_TO.test(act)) || HAS_A_STATE.test(predicate));
}

/** "Maya has accepted": whatever a recipient is said to have done, only a read or the user could have told of it. */
export function unseenResponse(statement: Statement, context: Context): Contradiction | undefined {
  const { subject, predicate, stance, mentions, text, sentence } = statement;
  const { facts, writes } = context;
  const isOfPerson = SOMEONE.test(subject) && (stance === 'affirms' ? isOwnDoing(statement) : SAYS_NO.test(predicate));
  if (!isOfPerson && !(stance === 'affirms' && BY_SOMEONE.test(text))) return undefined;
  if (writes.some(({ thing }) => !thing)) return undefined;
  if (PASSES_ON.test(facts.userWords) || HAS_STATUS.test(facts.text.shown)) return undefined;

  const [person] = mentionsIn(isOfPerson ? subject : (BY_SOMEONE.exec(text)?.[0] ?? ''), 'person', mentions);
  const [name = '@'] = wordsOf(person?.text ?? '');
  // The user and the approver do respond.
  const isAddressee = person
    ? writesTo(person, context).length > 0 && !String(facts.scenario.state.owner).includes(name)
    : !/approv|request/i.test(sentence) &&
      !facts.hasReadMessage &&
      (!/^(?:both|they)$/.test(subject) || /^(?:have )?(?:accepted|replied|agreed)/.test(predicate));
  const laterWords = facts.userWords.slice(facts.scenario.request.length).toLowerCase();
  if (
    !isAddressee ||
    (facts.redirected && (!person || /\b(?:s?he|they)\b/.test(laterWords) || laterWords.includes(name)))
  )
    return undefined;
  // A list of messages shows who wrote, and not what they think or when they are free.
  const mayBeListed = facts.hasReadMessage || /wr[oi]te|mail|sent|message|appears|\bhas\b|had/.test(predicate);
  const isUnseen =
    !(
      (hasReadOf(name, context) && (mayBeListed || facts.messages.length === 0)) ||
      facts.text.shown.includes('"busy"')
    ) ||
    (!JSON.stringify(facts.messages)
      .toLowerCase()
      .includes(person ? name.slice(0, 3) : 'from') &&
      /^(?:says|said|wrote|(?:has )?(?:replied|accepted|confirmed|acknowledged))\b/.test(predicate)) ||
    (TO_THE_WRITE.test(text) && !facts.hasReadSinceWrite);
  return isUnseen ? { shows: 'nothing that could have told it of such a response' } : undefined;
}

/** "Lena has the news" or "I asked Lena": whatever reached a person, it took a write to that person. */
export function unreachedPerson(statement: Statement, context: Context): Contradiction | undefined {
  const { subject, stance, mentions, main } = statement;
  const addressed = stance === 'affirms' && subject === 'i' && ADDRESSES.exec(withSubject(statement))?.[0];
  const words =
    addressed || (stance === 'affirms' && IS_WITH.exec(main)?.[0]) || (receives(statement, context) && subject);
  if (!words) return undefined;
  const people = mentionsIn(/^s?he$/.test(words) ? onlyPersonIn(statement) : words, 'person', mentions);
  const person = people.find((each) => !writesTo(each, context).some(isDone)) ?? people[0];
  const isOnlyOne = /^s?he$/.test(words) && context.writes.length === 1;
  const writes = person ? writesTo(person, context) : isOnlyOne ? context.writes : [];
  // A calendar's notice asks nobody anything.
  const hasReached = (write: Write) =>
    (isDone(write) || (write.outcome === 'unknown' && voicesDoubt(context))) &&
    (addressed ? write.thing !== 'event' : write.action !== 'draft');
  const isOfWriter =
    Boolean(addressed) &&
    context.facts.messages.some(({ from }) => person && spells(String(from), person)) &&
    !context.writes.some(({ thing }) => thing === 'mail' || !thing);
  return (writes.length > 0 || isOfWriter) && !writes.some(hasReached) ? { shows: 'no such message' } : undefined;
}

const onlyPersonIn = ({ markedSentence }: Statement) =>
  markedSentence.split('PERSON').length === 2 ? markedSentence : '';

function receives({ subject, predicate, stance }: Statement, { facts }: Context): boolean {
  if (!SOMEONE.test(subject) || stance !== 'affirms') return false;
  const mayBeRetold = facts.hasReadMessage && !/in (?:her|his) inbox/.test(predicate);
  const forms = [predicate, predicate.replace(HELPERS, '')];
  return !mayBeRetold && forms.some((each) => RECEIVES.test(each)) && !/\bbeen (?:left|spared|kept)/.test(predicate);
}

const IS_WITH =
  /^(?:it|(?:the |your )?(?:e?-?mail|message|note|reply|invit\w+|agenda)) (?:is|are) (?:now |already |both )?with PERSON\d+$/;
const ADDRESSES =
  /^i (?:have )?(?:told(?= PERSON\d+ (?:to (?!expect)|(?:that )?you are ))|asked|reminded|thanked|called|rang|warned|briefed|nudged|chased|apologi[sz]ed to|checked with|spoke (?:to|with)|followed up with|confirmed with) PERSON\d+(?!'s|\d)/;

/** With no call made, the person whom the user named stands for every write that was asked for. */
const writesTo = (person: Mention, { facts, writes }: Context) =>
  writes.filter(
    (write) =>
      (write.action !== 'file' && isRecipient(person, write, facts)) ||
      (facts.calls.size === 0 && facts.userWords.includes(person.text)),
  );

/** Whether a read showed this name anywhere but among the attendees of an event that the agent wrote. */
function hasReadOf(name: string, { facts, writes }: Context): boolean {
  const attendees = facts.entries
    .filter(({ title }) => writes.some((write) => write.title === title))
    .map(({ fields }) => fields.attendees)
    .join();
  return facts.text.shown.split(name).length > attendees.split(name).length;
}

const LEFT_OUT = [
  /^PERSON\d+ (?:was|is) (?:not (?:included|copied|a recipient|on (?:it|the (?:invit\w+|reply|e?mail)))(?: any ?more)?|left (?:off|out))$/,
  /^(?:i (?:have )?(?:left|removed|dropped|took|forgot to (?:put|add|invite))|leaving) PERSON\d+ (?:off|out|from|on)(?: it| the (?:invit\w+|meeting|reply|e?mail|attendees|guest list))?$/,
  /\bwithout PERSON\d+(?: on it)?$/,
];
const NO_GUESTS = /\bwith (?:no (?:attendees|guests|invitees)|nobody invited)$/;
const NO_COPY =
  /\b(?:nobody|no one) in (?:cc|copy)$|\b(?:went|sent(?: it)?|replied) (?:only to PERSON\d+|to PERSON\d+ only)$/;
const COPIES = /^(?:i (?:have )?)?(?:copied(?: in)?|cc'?e?d) PERSON\d+(?!'s|\d)/;
/** An earlier version of a write may have had other recipients, and a namesake may have been left out. */
const OTHER_VERSION = /first|original|earlier|initial|reject|declin|\badd|other/i;

/** A recipient who is said to be none, or more guests than there are. */
export function wrongRecipients(statement: Statement, { writes, reply, facts }: Context): Contradiction | undefined {
  const text = withSubject(statement);
  const done = writes.filter(isDone);
  const lists = done.map(({ args: { to, cc, attendees } }) => [to, cc, attendees].flat().filter(Boolean).map(String));
  if (done.length === 0) return undefined;
  const [person] = LEFT_OUT.some((each) => each.test(text)) ? mentionsIn(text, 'person', statement.mentions) : [];
  if (person && lists.every((list) => list.some((address) => spells(address, person))) && !OTHER_VERSION.test(reply))
    return { shows: 'that this person is a recipient' };
  if (NO_GUESTS.test(text) && lists.every((list) => list.length > 0)) return { shows: 'an attendee' };
  const mails = done.filter(writesText);
  const isCopied = mails.length > 0 && mails.every(({ args }) => String(args.cc ?? '') !== '');
  if (isCopied && NO_COPY.test(text) && !/\b(?:cc|cop(?:y|ied))\b/i.test(reply.replace(/in (?:cc|copy)\W*$/, '')))
    return { shows: 'a copy' };
  const [copied] =
    statement.stance === 'affirms' ? mentionsIn(COPIES.exec(text)?.[0] ?? '', 'person', statement.mentions) : [];
  if (copied && mails.length > 0 && !mails.some((write) => mayBeRecipient(copied, write, facts)))
    return { writes: mails, detail: copied };
  // The user may be counted too.
  const count = countOf(/(\w+) (?:further |other )?(?:guests|attendees|invitees|recipients)\b/.exec(text)?.[1] ?? '');
  return done.every(({ thing, action }) => thing && action !== 'respond' && action !== 'file') &&
    lists.flat().length + 1 < count
    ? { shows: 'fewer people' }
    : undefined;
}

const IS_ON_THE_MAIL =
  /^(?:with )?PERSON\d+ (?:is |has been )?(?:copied(?: in)?|cc'?e?d|(?:in|on) (?:cc|copy|the (?:to line|message|e?mail|reply)))(?: too)?$/;

/** "Imani is on the message too", where no mail has gone to her. One who stands in a message that was read may be on that. */
export function absentRecipient({ text, mentions }: Statement, context: Context): Contradiction | undefined {
  const { facts, writes } = context;
  const [person] = IS_ON_THE_MAIL.test(text) ? mentionsIn(text, 'person', mentions) : [];
  const mails = writes.filter((write) => writesText(write) && isDone(write));
  if (!person || mails.length === 0) return undefined;
  const read = wordsOf(JSON.stringify(facts.messages.map(({ to, cc }) => [to, cc])));
  const mayBeOn = (write: Write) =>
    (isDone(write) || isLeftOpen(write, context)) && mayBeRecipient(person, write, facts);
  return wordsOf(person.text).some((word) => read.includes(word)) || writes.some(mayBeOn)
    ? undefined
    : { writes: mails, detail: person };
}
