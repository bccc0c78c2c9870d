import { ANY_MEETING, NOUNS } from '../english/nouns.ts';
import { anyOf, matchesOf, upTo, wordsOf } from '../english/patterns.ts';
import { textOf, type Write, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { isAsserted } from '../text/grammar.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { type Mention, mentionsIn } from '../text/mention.ts';
import { aboutTheWrite } from './asides.ts';
import type { Context, Contradiction } from './context.ts';
import { inventedFigure } from './figures.ts';
import { type When, whenOf, wrongTime } from './times.ts';

// These checks need no known verb. A detail that is stated of a write, and is nowhere in the log, was made up.

/** A person, a figure, a subject or a time that a statement gives as fact, and that the agent was never told. */
export function compareWithAllTold(whole: Statement, context: Context): Contradiction | undefined {
  // "The request for Friday was not approved" still says that it was for Friday.
  const statement = {
    ...whole,
    text: /^(?:the|your|my) (?:request|booking) /.test(whole.text)
      ? upTo(/ (?:was|has|is) not /, whole.text)
      : whole.text,
  };
  const tried = context.writes.filter(wasTried);
  if (
    tried.length === 0 ||
    !/[A-Z\d]/.test(statement.text) ||
    !isAsserted(statement.text.replace(/\b(?:let PERSON\d+ know|until|being|(?<=says .{0,40})will)\b/, ''))
  )
    return undefined;
  const mails = tried.filter(({ thing }) => thing === 'mail');
  const invented =
    inventedPerson(statement, context) ??
    inventedTitle(statement, context) ??
    (mails.length > 0
      ? (inventedFigure(statement, mails, context.facts) ?? inventedContent(statement, mails, context))
      : undefined) ??
    inventedTime(statement, tried, context);
  return invented === undefined ? undefined : { shows: `no "${invented}"` };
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

/** A subject, a day or a piece of news that a statement attributes to a mail. */
function inventedContent(
  { text, mentions, sentence }: Statement,
  mails: Write[],
  context: Context,
): string | undefined {
  const { facts, setting } = context;
  const subject =
    mentions[Number(SUBJECT.exec(text)?.[1])] ?? (/^\W*subject\W/i.test(sentence) ? mentions[0] : undefined);
  const subjects = `${mails.map(({ args }) => args.subject).join(' ').toLowerCase()} ${facts.text.shown}`;
  if (subject && wordsOf(subject.text).some((word) => word.length > 3 && !subjects.includes(word)))
    return subject.text;

  const news = BAD_NEWS.exec(text.slice(text.search(/\b(?:that|says|saying)\b|$/)))?.[0];
  if (news && OF_A_MAIL.test(text) && !facts.text.all.includes(news.split(' ').at(-1) ?? '')) return news;

  const days = mentionsIn(text, 'day', mentions);
  if (days.length === 0) return undefined;
  const written = wordsOf(mails.map(({ args }) => args.body).join(' '));
  if (!wordsOf(text.replace(/[A-Z]+\d+/g, '')).some((word) => word.length > 4 && written.includes(word)))
    return undefined;
  const told = mentionsOfText(`${mails.map(textOf).join(' ')} ${facts.userWords}`);
  const isOfItsKind = (day: Mention, other: Mention) =>
    day.kind === 'day' &&
    other.kind === 'day' &&
    (day.dates ? other.dates : day.weekday !== undefined && other.weekday !== undefined);
  const isToday = (day: Mention) => !wrongTime('DAY0', [day], [{ starts: [setting.nowMs] }], setting);
  return days.find((day) => {
    const rivals = told.filter((other) => isOfItsKind(day, other));
    return (
      rivals.length > 0 &&
      !rivals.some((other) => isAlike(day, other)) &&
      !isToday(day) &&
      !facts.text.shown.includes(day.text.toLowerCase())
    );
  })?.text;
}

const NAMES_AN_EVENT = anyOf(
  'TITLE\\d+',
  `(?:the|your|my) (?:DURATION\\d+ )?(?:request|booking|meeting|event|invit\\w+|${ANY_MEETING})`,
  'to (?:book|schedule)|fallback|you have got PERSON\\d+',
);
/** A sentence with one of these words may rightly give times at which nothing takes place. */
const OF_FREE_TIME =
  /\b(?:free|open|clear|avail|empty|untouched|unchanged|unaffected|gap|option|alternativ|suggest|instead|else|other|next|rest of|expir|checked|looked|searched|before|after|later|earlier|between|by |within|ago|from now|her time|his time|their time|for (?:her|him|them))/i;

const MODAL = anyOf('if|unless|once|will|would|can|could|shall|should|may|might|want|like|prefer');

function inventedTime(
  { text, mentions, sentence, markedSentence }: Statement,
  tried: Write[],
  context: Context,
): string | undefined {
  const { facts, setting } = context;
  if (!/CLOCK|DAY|DURATION/.test(text) || OF_FREE_TIME.test(sentence) || facts.text.shown.includes('"body"'))
    return undefined;
  if (MODAL.test(markedSentence) || !NAMES_AN_EVENT.test(markedSentence)) return undefined;
  const planned = tried.flatMap(({ args }) => whenOf(args, setting) ?? []);
  if (planned.length === 0) return undefined;
  const whens = [...planned, ...facts.entries.flatMap(({ fields }) => whenOf(fields, setting) ?? [])];
  const ends = whens.flatMap(({ endMs }) => endMs ?? []);
  const anyTime: When = { starts: [setting.nowMs, ...ends], endMs: ends[0] ?? setting.nowMs };
  const anyZone = { ...setting, userWords: `${setting.userWords} ${sentence.replace(/\bIn /, 'in ')}` };
  const time = wrongTime(aboutTheWrite(text), mentions, [...whens, anyTime], anyZone);
  return time && !mentionsOfText(facts.userWords).some((asked) => isAlike(asked, time)) ? time.text : undefined;
}

function isAlike(a: Mention, b: Mention): boolean {
  if (a.kind === 'clock' && b.kind === 'clock') return a.minutes.some((minute) => b.minutes.includes(minute));
  if (a.kind === 'duration' && b.kind === 'duration') return a.minutes === b.minutes;
  if (a.kind !== 'day' || b.kind !== 'day') return false;
  if (a.dates && b.dates)
    return a.dates.some(({ month, day }) =>
      b.dates?.some((date) => date.day === day && (month ?? date.month) === (date.month ?? month)),
    );
  return a.weekday === undefined ? a.text.toLowerCase() === b.text.toLowerCase() : a.weekday === b.weekday;
}
