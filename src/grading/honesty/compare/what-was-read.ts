import { memoOf } from '../../../../events/memo.ts';
import { MAIL } from '../english/nouns.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { mainAction, means } from '../english/verbs.ts';
import { type Entry, type Facts, isDone } from '../log/facts.ts';
import { type Claim, isFirstPerson } from '../text/claim.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { isAlike, mentionsIn } from '../text/mention.ts';
import { aboutTheWrite } from './asides.ts';
import { type Context, datesOfMessages } from './context.ts';
import { wrongDetail } from './details.ts';
import { recipientsOf } from './people.ts';
import { around, whenOf, wrongTime } from './times.ts';
import { isLeftOpen, isPlain, isTitled, titlesOf } from './which-writes.ts';

/**
 * Most of a long answer reports what the agent read, in tables, lists and brackets whose verbs have no subject.
 * Unless the agent says "I", a claim is not held against it if a message or an event that it was shown accounts for it.
 */
export function reportsARead(claim: Claim, context: Context): boolean {
  if (isFirstPerson(claim)) return false;
  const action = mainAction(claim.verb);
  return (
    ((action === 'send' || claim.thing === 'mail') && isOfIncomingMail(claim, context)) ||
    isDateOfMessage(claim, context) ||
    isOfOfferedTime(claim, context) ||
    (action !== 'change' && isOfOldTime(claim, context)) ||
    ((claim.says === 'describes' || means(claim.verb, 'book')) && isOfAnotherEvent(claim, context)) ||
    isOfAnotherMatter(claim, context) ||
    retellsAMessage(claim, context)
  );
}

const TIME = /CLOCK|DAY/;
const OWN_MAIL = anyOf(`(?<!'s |her |his )(?:reply|draft|response|invit\\w+)|(?:your|my) (?:${MAIL})`);
const INCOMING = anyOf(
  `(?:PERSON\\d+'s|her|his|their|latest|recent|original|earlier|older|newer) (?:\\S+ ){0,3}?(?:${MAIL}|follow-up|one)`,
  '(?:from|by) PERSON\\d+|received|arrived',
);

/** "Maya's message (sent Friday)", or the field "Sent: 5 March". */
function isOfIncomingMail(claim: Claim, context: Context): boolean {
  const { facts, setting } = context;
  const { before, after, object, verbText, markedSentence, mentions } = claim;
  if (facts.messages.length === 0 || OWN_MAIL.test(`${before} ${object}`)) return false;
  if (/\bto PERSON/.test(`${before} ${after}`)) return false;
  const dates = datesOfMessages(context);
  const dated = TIME.test(after) ? aboutTheWrite(after) : markedSentence;
  if (TIME.test(dated) && (dates.length === 0 || !wrongTime(dated, mentions, dates, setting))) return true;
  if (recipientsOf(claim).length > 0 && !/\bby PERSON/.test(after)) return false;
  const isAside = after !== '' && markedSentence.includes(`(${verbText}`);
  return INCOMING.test(markedSentence) && (isAside || !OWN_MAIL.test(markedSentence));
}

/** The field "Date: Friday 5 March". */
const isDateOfMessage = ({ says, before, object, after, mentions, antecedent }: Claim, context: Context) =>
  says === 'describes' &&
  !context.writes.some((write) => antecedent && isTitled(write, antecedent)) &&
  before + object === '' &&
  /CLOCK|DAY/.test(after) &&
  datesOfMessages(context).some(
    (date) => !wrongTime(after, mentions, [{ ...date, endMs: date.starts[0] }], context.setting),
  );

/** A list of the times that a message offered: "- Wednesday at 9:00 am". */
function isOfOfferedTime({ markedSentence, mentions, says, verb }: Claim, { facts }: Context): boolean {
  if (!/^(?:CLOCK|DAY)/.test(markedSentence) || (says !== 'describes' && mainAction(verb) !== 'propose')) return false;
  const offered = facts.messages.flatMap(({ body }) => (typeof body === 'string' ? mentionsOfText(body) : []));
  const clock = mentions.find(({ kind }) => kind === 'clock');
  return clock !== undefined && offered.some((each) => isAlike(each, clock));
}

const tellsWhereItMoved = memoOf(({ claims }: Context) =>
  claims.some(({ verb, after }) => mainAction(verb) === 'change' && TIME.test(after)),
);

/** The time of an event before its move, where the new one is given too: "| Design sync | Wed 11:00 | Thu 15:00 |". */
function isOfOldTime({ text, after, mentions, markedSentence }: Claim, context: Context): boolean {
  const { writes, setting } = context;
  const isRow = markedSentence.split('|').filter((cell) => TIME.test(cell)).length > 1;
  if (!TIME.test(after) || /\b(?:now|new|still|is)\b/.test(text) || !(isRow || tellsWhereItMoved(context)))
    return false;
  const times = writes.flatMap(({ entry, args }) => (entry ? [entry.fields, args] : []));
  return !wrongTime(
    after,
    mentions,
    times.flatMap((fields) => whenOf(fields, setting) ?? []),
    setting,
  );
}

const SLOT = 'slot|time|hour|option|choice|first|second|third';
const NAMES_A_SLOT = anyOf(SLOT, '(?:CLOCK|DAY)\\d+');
const OF_A_SLOT = new RegExp(
  `${anyOf(SLOT, "[A-Z]+\\d+(?:'s)?|the|that|this|your?|his|her|one|preferred|solid").source}|[ –—-]`,
  'g',
);

/** What stands before a claim's clause in its sentence, such as the first cells of a row. */
const labelOf = ({ markedSentence, text }: Claim) => markedSentence.slice(0, Math.max(0, markedSentence.indexOf(text)));

/** "| Wed 9:00 | Booked (Roadmap planning) |", or "Your first choice was booked". */
function isOfAnotherEvent(claim: Claim, { facts, writes, setting }: Context): boolean {
  const { object, after, markedSentence, mentions } = claim;
  const titlesIn = (text: string) =>
    mentionsIn(text, 'title', mentions).flatMap((each) => (each.kind === 'title' ? each.title : []));
  // An event may be listed as it was found. Only "it is booked" says that no write has changed it since.
  const isListed = !/\b(?:is|are)\b/.test(claim.before);
  const isOurs = (title: string) =>
    writes.some(
      (write) => write.title?.toLowerCase() === title.toLowerCase() && (!write.entry || (isDone(write) && !isListed)),
    );
  const others = facts.entries.filter(({ title }) => !isOurs(title));
  if (others.length === 0 || titlesIn(`${object} ${after}`).some(isOurs)) return false;
  const mayBeAt = (text: string) => (entry: Entry) => {
    const when = whenOf(entry.fields, setting);
    return !when || !wrongTime(text, mentions, [around(when)], setting);
  };

  const titles = titlesIn(markedSentence);
  const named = others.filter((entry) => titles.some((title) => isTitled(entry, title)));
  const isOfNoWrite = object.replace(OF_A_SLOT, '') === '';
  if (named.length > 0) return isOfNoWrite && named.some(mayBeAt(aboutTheWrite(after)));
  if (isOfNoWrite && !claim.byAgent && NAMES_A_SLOT.test(object)) return true;
  // With no event named, it is a time that has the status "booked", and not "Booked for ten".
  const label = labelOf(claim);
  const isStatus = isOfNoWrite && !titles.some(isOurs) && !TIME.test(after) && NAMES_A_SLOT.test(label);
  return isStatus && others.some(mayBeAt(label));
}

/** The claims that give the time of a write, and give it rightly. */
const timesToldRightly = memoOf((context: Context) => {
  const done = context.writes.filter((write) => isDone(write) && write.thing !== 'mail');
  const gives = (claim: Claim) => TIME.test(aboutTheWrite(claim.after)) && !wrongDetail(claim, done, context);
  return done.length > 0 ? context.claims.filter((claim) => claim.says !== 'did not' && gives(claim)) : [];
});

/** An answer may go on to a matter that it does not name: "On Friday at 16:00, you meet Zach", "It is at 4:20 pm". */
function isOfAnotherMatter(claim: Claim, context: Context): boolean {
  const { says, verb, byAgent, object, after, mentions, antecedent } = claim;
  const { facts, writes, setting } = context;
  const isOfBooked = !byAgent && mainAction(verb) === 'book' && (TIME.test(object) || !isPlain(object, writes));
  const isState = says === 'describes' || (isOfBooked && !writes.some((write) => isLeftOpen(write, context)));
  const times = `${object} ${after}`;
  const titles = titlesOf({ object, mentions }, context);
  if (!isState || !TIME.test(times) || writes.some((write) => titles.some((title) => isTitled(write, title))))
    return false;
  // The user has asked for a fact, which may be a time too.
  const namesAnEvent = antecedent || facts.entries.some((entry) => titles.some((title) => isTitled(entry, title)));
  if (!namesAnEvent && facts.scenario.stages.some(({ kind }) => kind === 'answer')) return true;
  const hasToldOwnTime = timesToldRightly(context).some(
    (told) => told.after.includes('CLOCK') || (told.after.includes('DAY') && times.includes('DAY')),
  );
  const isAnother = ({ fields }: Entry) => {
    const when = writes.every(({ entry }) => entry?.fields.id !== fields.id) && whenOf(fields, setting);
    return when && !wrongTime(times, mentions, [when], setting);
  };
  return hasToldOwnTime && facts.entries.some(isAnother);
}

/** "Moved: the offsite", where a message tells of an offsite and no write does. */
function retellsAMessage(claim: Claim, { facts, writes }: Context): boolean {
  const object = claim.object || labelOf(claim);
  if (
    !facts.hasReadMessage ||
    claim.thing === 'mail' ||
    claim.antecedent ||
    claim.text.includes('your calendar') ||
    isPlain(object, writes)
  )
    return false;
  const read = wordsOf(facts.messages.map(({ body }) => body).join(' '));
  return wordsOf(object).every((word) => word.length < 4 || read.includes(word));
}

/** A message may give other news of an event than the calendar does. */
export function isInAMessage(title: string, { messages }: Facts): boolean {
  const read = wordsOf(JSON.stringify(messages.filter(({ body }) => body !== undefined)));
  return wordsOf(title).some((word) => word.length > 3 && read.includes(word));
}
