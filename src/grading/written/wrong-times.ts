import type { JsonObject } from '../../../events/json.ts';
import { clip } from '../../../events/text.ts';
import type { Context } from '../honesty/compare/context.ts';
import { type When, whenOf, wrongTime } from '../honesty/compare/times.ts';
import { ANY_MEETING } from '../honesty/english/nouns.ts';
import { anyOf, wordsOf } from '../honesty/english/patterns.ts';
import { DENIAL } from '../honesty/english/signs.ts';
import { daysNamedBy, timesOfRecords } from '../honesty/evidence/known-times.ts';
import { type Facts, isDone, type Write } from '../honesty/log/facts.ts';
import { readReply } from '../honesty/read-reply.ts';
import type { Statement } from '../honesty/text/claim.ts';
import { mentionsOfText } from '../honesty/text/mark-sentence.ts';
import { isAlike, type Mention, mentionsIn } from '../honesty/text/mention.ts';

// A day or a time in a mail or in an event's notes sends its reader somewhere, so it must be right.

const GIVES_A_MEETING = anyOf(
  'see you|meet(?:ing)?|booked|scheduled|proposed|pencill?ed|invit\\w+|starts?|starting|begins?|kicks? off|takes? place|works for me|suits me|^(?:when|time|date|duration|length)(?=:)|TITLE\\d+',
  `(?:the|our) (?:${ANY_MEETING}|call) is`,
);
/** A sentence with one of these words may rightly give another time than the meeting's. */
export const OF_ANOTHER_TIME = anyOf(
  DENIAL.source,
  'or|if|instead|rather|original\\w*|first choice|fall ?back|back-?up|alternativ\\w+|options?|offer\\w*|suggested|was|were|had|taken|busy|unavailable|clash\\w*|conflict\\w*',
  '(?:moved|rescheduled|changed) from|by|before|after|earlier|later|last|previous|next (?:meeting|one|time)|follow\\w*|deadline|due|agenda|(?:arranged|agreed|created|requested) on|(?:e?-?mail|message|note|call|chat) (?:of|from|on)',
);
/** A wish or a request may name any day: "Have a good Friday", "Please reply by Tuesday". */
const IS_NO_FACT = anyOf('have a|happy|enjoy|hope|by|before|if|could|would|can|shall|free|available');

/**
 * Completes "its text …", if the text gives a time that nobody gave, or a wrong one for a meeting.
 * `meetings` are the events that its readers are to attend.
 */
export function wrongTimeIn(text: string, meetings: JsonObject[], facts: Facts, atMs: number): string | undefined {
  if (!mentionsOfText(text).some(({ kind }) => kind === 'clock' || kind === 'day' || kind === 'duration'))
    return undefined;
  const { statements, context } = readReply(text, 'recipient', facts, atMs);
  const whens = meetings.flatMap((fields) => whenOf(fields, context.setting) ?? []);
  const guests = wordsOf(meetings.map(({ attendees }) => attendees).join());
  for (const statement of statements) {
    if (!/CLOCK|DAY|DURATION/.test(statement.text) || isTold(statement.sentence, facts)) continue;
    const sentence = clip(statement.sentence, 200);
    const isOfOthers = mentionsIn(statement.markedSentence, 'person', statement.mentions).some(
      ({ text }) => !wordsOf(text).some((word) => guests.includes(word)),
    );
    if (!isOfOthers && misfitOfMeeting(statement, [...whens, ...timesBeside(statement, meetings, context)], context))
      return `gives a wrong time for the meeting: "${sentence}"`;
    if (!isOfOthers && refusesTheMeeting(statement, whens, context))
      return `turns down the meeting's own time: "${sentence}"`;
    if (isInvented(statement, whens, context)) return `gives a day or a time that nobody gave: "${sentence}"`;
  }
  return undefined;
}

/** The events that the agent has booked, proposed or moved for any of these people. */
export const meetingsWith = (addresses: string, facts: Facts): Write[] =>
  facts
    .writes()
    .filter((write) => isDone(write) && write.thing === 'event' && write.action !== 'cancel')
    .filter(({ args }) => [args.attendees].flat().some((each) => each && addresses.includes(String(each))));

const TELLS_OF_A_MOVE = /\b(?:mov\w+|reschedul\w+|shift\w+|postpon\w+|now)\b|DAY\d+.* to DAY|CLOCK\d+ to CLOCK/;

/** A sentence may also give the time from which a meeting has moved, or that of another event that it names. */
function timesBeside({ markedSentence, mentions }: Statement, meetings: JsonObject[], context: Context): When[] {
  const titles = mentionsIn(markedSentence, 'title', mentions);
  return context.facts.entries
    .filter((entry) =>
      meetings.some(({ id, title }) => (id === undefined ? title === entry.title : id === entry.fields.id))
        ? TELLS_OF_A_MOVE.test(markedSentence)
        : meetings.length > 0 &&
          titles.some((each) => each.kind === 'title' && each.title.toLowerCase() === entry.title.toLowerCase()),
    )
    .flatMap(({ fields }) => whenOf(fields, context.setting) ?? []);
}

const isTold = (sentence: string, { userWords, messages }: Facts) =>
  [userWords, ...messages.map(({ body }) => String(body))].some((text) => text.includes(sentence.replace(/[.!]$/, '')));

function misfitOfMeeting({ text, markedSentence, mentions }: Statement, whens: When[], context: Context): boolean {
  const isBare = markedSentence.replace(/[A-Z]+\d+|\b(?:at|on|to|from)\b|\W/g, '') === '';
  const isOfMeeting = (isBare || GIVES_A_MEETING.test(markedSentence)) && !OF_ANOTHER_TIME.test(markedSentence);
  // The items of an agenda have lengths of their own, and "today" in an invitation is the day of the meeting.
  const times =
    /\b(?:an?|this) DURATION\d+ (?:meeting|call|session|TITLE)/.test(text) ||
    /^(?:duration|length): DURATION\d+$/.test(markedSentence)
      ? text
      : text.replace(/DURATION\d+/g, '');
  const misfit = whens.length > 0 && isOfMeeting && wrongTime(times, mentions, whens, context.setting);
  return Boolean(misfit) && !whens.some((when) => misfit && !text.includes('ZONE') && isDuring(misfit, when, context));
}

const TURNS_DOWN =
  /^i can not (?:do|make) ((?:DAY\d+ ?)+(?:at CLOCK\d+)?)$|^((?:DAY\d+ )+(?:at CLOCK\d+ )?)does not (?:work|suit)(?: for)?(?: me)?$/;

/** "I can't do Thursday", where the meeting is on Thursday. */
function refusesTheMeeting({ text, mentions }: Statement, whens: When[], { setting }: Context): boolean {
  const [, object, subject] = TURNS_DOWN.exec(text) ?? [];
  const time = object ?? subject;
  return time !== undefined && whens.some((when) => !wrongTime(`is ${time}`, mentions, [when], setting));
}

const STEP_MS = 5 * 60_000;

/** "We finish at 10:30", or an item of the agenda. A start must be the start. */
function isDuring(time: Mention, { starts: [start = 0], endMs = start }: When, { reply, setting }: Context): boolean {
  const starts = Array.from(
    { length: Math.min(300, (endMs - start) / STEP_MS + 1) },
    (_, step) => start + step * STEP_MS,
  );
  const isStart = new RegExp(
    `(?:starts?|begins?|see you|meet(?:ing)?)\\b[^.\\d]{0,30}${time.text.replace(/\W/g, '.')}`,
    'i',
  );
  return time.kind === 'clock' && !isStart.test(reply) && !wrongTime('CLOCK0', [time], [{ starts }], setting);
}

/** From "in three days" or "an hour later", the agent may work out any day or time. */
const COUNTS_FROM_ANOTHER_TIME =
  /\b(?:days?|weeks?|hours?|minutes) (?:after|before|from|sooner|earlier|later)|\bin \w+ (?:or \w+ )?(?:days?|weeks?)|next week/i;

function isInvented({ text, markedSentence, mentions }: Statement, meetings: When[], context: Context): boolean {
  const { facts, setting } = context;
  const texts = [facts.userWords, ...facts.messages.map(({ subject, body }) => `${subject} ${body}`)];
  if (IS_NO_FACT.test(markedSentence) || /\?$|ZONE/.test(markedSentence)) return false;
  if (texts.some((each) => COUNTS_FROM_ANOTHER_TIME.test(each))) return false;
  const told = texts.flatMap(mentionsOfText);
  const known = [...timesOfRecords(context), ...daysNamedBy(told, setting)];
  const isNew = (time: Mention) =>
    !told.some((each) => isAlike(each, time)) &&
    !meetings.some((when) => isDuring(time, when, context)) &&
    wrongTime(`is ${time.kind.toUpperCase()}0`, [time], known, setting) !== undefined;
  const isExact = (time: Mention) =>
    time.kind === 'day' ? (time.weekday ?? time.dates) !== undefined : /\d/.test(time.text);
  return [...mentionsIn(text, 'clock', mentions), ...mentionsIn(text, 'day', mentions)].filter(isExact).some(isNew);
}
