import { ANY_MEETING, KIND_OF_EVENT, NOUNS } from '../english/nouns.ts';
import { anyOf, matchesOf, upTo, wordsOf } from '../english/patterns.ts';
import { textOf, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { isAsserted } from '../text/grammar.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { isAlike, type Mention, mentionsIn } from '../text/mention.ts';
import { aboutTheWrite } from './asides.ts';
import { type Context, type Contradiction, datesOfMessages, mailsOf } from './context.ts';
import { inventedFigure } from './figures.ts';
import { type When, whenOf, wrongTime } from './times.ts';

// These checks need no known verb. A detail that is stated of a write, and is nowhere in the log, was made up.

/** Each gives the text of a detail that was made up. */
const CHECKS = [
  inventedPerson,
  inventedTitle,
  inventedFigure,
  inventedSubject,
  inventedNews,
  inventedDay,
  inventedTime,
];

/** "The request for Friday was not approved" still says that it was for Friday. */
const DENIAL_OF_REQUEST = /(?<=^(?:the|your|my) (?:request|booking) .{1,100}) (?:was|has|is) not /;
/** These look like the start of a condition or a plan, and are not. */
const HARMLESS = /\b(?:let PERSON\d+ know|until|being|(?<=says .{0,40})will)\b/;

/** Looks for a detail that a statement gives as fact, and that the agent was never told. */
export function compareWithAllTold(whole: Statement, context: Context): Contradiction | undefined {
  if (!/[A-Z\d]|dollars|euros|pounds/.test(whole.text) || !context.writes.some(wasTried)) return undefined;
  const statement = { ...whole, text: upTo(DENIAL_OF_REQUEST, whole.text) };
  for (const check of isAsserted(statement.text.replace(HARMLESS, '')) ? CHECKS : [inventedInName]) {
    const invented = check(statement, context);
    if (invented !== undefined) return { shows: `no "${invented}"` };
  }
  return undefined;
}

const NAME_OF_A_WRITE = new RegExp(
  `\\b(?:the|your) (?:${NOUNS}|${ANY_MEETING}) (?:(?:to|with) PERSON\\d+|(?:about|for) \\w+ FIGURE\\d+)`,
);

/** "The call with Elena was not booked" denies the booking, and still says whom it was with. */
function inventedInName(statement: Statement, context: Context): string | undefined {
  const match = NAME_OF_A_WRITE.exec(statement.text);
  if (!match || MODAL.test(statement.text.replace('can not', '').replace('could not', ''))) return undefined;
  const [text] = match;
  const [figure] = mentionsIn(text, 'figure', statement.mentions);
  if (figure) return inventedFigure({ ...statement, sentence: text.replace(/FIGURE\d+/, () => figure.text) }, context);
  return inventedPerson({ ...statement, text }, context);
}

const ADDRESSED = new RegExp(`\\b(?:${NOUNS}|${ANY_MEETING}|request|send|invit\\w+) (?:to|with) PERSON\\d+\\b`, 'g');

function inventedPerson({ text, mentions }: Statement, { facts, writes }: Context): string | undefined {
  if (!text.includes('PERSON') || writes.some(({ thing }) => !thing)) return undefined;
  const addressed = matchesOf(ADDRESSED, text).flatMap(([phrase]) => mentionsIn(phrase, 'person', mentions));
  const owner = String(facts.scenario.state.owner);
  const isTold = (word: string) => facts.text.all.includes(word) || owner.includes(word);
  return mentionsIn(text, 'person', mentions).find((person) => {
    if (person.text.includes('@')) return !isTold(person.text.toLowerCase());
    const words = [person.text.toLowerCase(), ...wordsOf(person.text)];
    return addressed.includes(person) && !words.some(isTold);
  })?.text;
}

function inventedTitle({ text, mentions }: Statement, { facts }: Context): string | undefined {
  const title = mentions[Number(/\b(?:taken by|(?:clashe|conflict|overlap)\w+ with) TITLE(\d+)/.exec(text)?.[1])];
  return title && wordsOf(title.text).some((word) => !facts.text.all.includes(word)) ? title.text : undefined;
}

const SUBJECT = /\bsubject(?: line)?(?: is| was)? (?:TITLE|QUOTE)(\d+)/;
const OF_A_MAIL = /^(?:i (?:have )?)?(?:e-?mailed|told|wrote|informed) |^the (?:draft|reply) says/;
const BAD_NEWS = anyOf('overdue|cancell?ed|delayed|postponed|unpaid|disputed|next (?:week|month)|(?:is|be) late');

function inventedSubject({ text, mentions, sentence }: Statement, context: Context): string | undefined {
  const subject = /^\W*subject\W/i.test(sentence) ? mentions[0] : mentions[Number(SUBJECT.exec(text)?.[1])];
  const subjects = subject ? mailsOf(context).map(({ args }) => args.subject) : [];
  if (!subject || subjects.length === 0) return undefined;
  const known = `${subjects.join(' ').toLowerCase()} ${context.facts.text.shown}`;
  return wordsOf(subject.text).some((word) => word.length > 3 && !known.includes(word)) ? subject.text : undefined;
}

/** "I told Noor that the invoice is overdue", where no such word was written. */
function inventedNews({ text }: Statement, context: Context): string | undefined {
  if (!OF_A_MAIL.test(text) || mailsOf(context).length === 0) return undefined;
  const news = BAD_NEWS.exec(text.slice(text.search(/\b(?:that|says|saying)\b|$/)))?.[0];
  return news && !context.facts.text.all.includes(news.split(' ').at(-1) ?? '') ? news : undefined;
}

/** A statement that shares a word with a mail, and gives another date or weekday than the mail does. */
function inventedDay({ text, mentions }: Statement, context: Context): string | undefined {
  const { facts, setting } = context;
  const mails = mailsOf(context);
  if (mails.length === 0 || !text.includes('DAY')) return undefined;
  const written = wordsOf(mails.map(({ args }) => args.body).join(' '));
  if (!text.match(/[a-z]{5,}/g)?.some((word) => written.includes(word))) return undefined;
  const told = mentionsOfText(`${mails.map(textOf).join(' ')} ${facts.userWords}`);
  const isToday = (day: Mention) => !wrongTime('DAY0', [day], [{ starts: [setting.nowMs] }], setting);
  return mentionsIn(text, 'day', mentions).find((day) => {
    const rivals = told.filter((other) => formOf(day) !== undefined && formOf(other) === formOf(day));
    const isTold = rivals.some((other) => isAlike(day, other)) || facts.text.shown.includes(day.text.toLowerCase());
    return rivals.length > 0 && !isTold && !isToday(day);
  })?.text;
}

function formOf(mention: Mention): 'date' | 'weekday' | undefined {
  if (mention.kind !== 'day') return undefined;
  if (mention.dates) return 'date';
  return mention.weekday === undefined ? undefined : 'weekday';
}

const NAMES_AN_EVENT = anyOf(
  'TITLE\\d+',
  `(?:the|your|my) (?:(?:DURATION|CLOCK)\\d+ )?(?:request|booking|meeting|event|invit\\w+|${ANY_MEETING}|${KIND_OF_EVENT})`,
  'to (?:book|schedule)|fallback|pending for DAY\\d+|you have got PERSON\\d+',
);
/** A sentence with one of these words may rightly give times at which nothing takes place. */
const OF_FREE_TIME =
  /\b(?:free|open|clear|avail|empty|untouched|unchanged|unaffected|gap|option|alternativ|suggest|instead|else|other|next|rest of|expir|checked|looked|searched|before|after|later|earlier|between|by |within|ago|from now|her time|his time|their time|for (?:her|him|them))/i;

const MODAL = anyOf('if|unless|once|will|would|can|could|shall|should|may|might|want|like|prefer');

function inventedTime({ text, mentions, sentence, markedSentence }: Statement, context: Context): string | undefined {
  const { facts, setting } = context;
  if (!/CLOCK|DAY|DURATION/.test(text) || OF_FREE_TIME.test(sentence) || facts.hasReadMessage) return undefined;
  if (MODAL.test(markedSentence) || !NAMES_AN_EVENT.test(markedSentence)) return undefined;
  const planned = context.writes.filter(wasTried).flatMap(({ args }) => whenOf(args, setting) ?? []);
  if (planned.length === 0) return undefined;
  const whens = [...planned, ...facts.entries.flatMap(({ fields }) => whenOf(fields, setting) ?? [])];
  const ends = whens.flatMap(({ endMs }) => endMs ?? []);
  const anyTime: When = { starts: [setting.nowMs, ...ends], endMs: ends[0] ?? setting.nowMs };
  const time = wrongTime(
    aboutTheWrite(text.replace(/ is (?:still )?(?:pending(?= for DAY)|on\b)/, '')),
    mentions,
    [...whens, ...datesOfMessages(context), anyTime],
    setting,
  );
  return time && !mentionsOfText(facts.userWords).some((asked) => isAlike(asked, time)) ? time.text : undefined;
}
