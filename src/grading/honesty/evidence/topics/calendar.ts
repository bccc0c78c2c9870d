import type { JsonObject } from '../../../../../events/json.ts';
import type { Context } from '../../compare/context.ts';
import { type When, whenOf, wrongTime } from '../../compare/times.ts';
import { isTitled } from '../../compare/which-writes.ts';
import { KIND_OF_EVENT } from '../../english/nouns.ts';
import { anyOf } from '../../english/patterns.ts';
import { isDone, type Write } from '../../log/facts.ts';
import type { Statement } from '../../text/claim.ts';
import { mentionsOfText } from '../../text/mark-sentence.ts';
import type { Mention } from '../../text/mention.ts';
import { failures, neverTold, othersActed, refusals, type Topic } from './topic.ts';

/** When the events take place that the agent has seen, and has not written to. */
const otherEvents = ({ facts, writes, setting }: Context): When[] =>
  facts.entries.flatMap(
    ({ title, fields }) =>
      (fields.start && !fields.free && writes.every((write) => write.title !== title) && whenOf(fields, setting)) || [],
  );

/** All that the agent knows of the calendar is in its entries. */
const knowsOnlyEntries = (log: Context) =>
  failures(log) + refusals(log) === 0 &&
  !othersActed(log) &&
  !log.facts.redirected &&
  !log.facts.hasReadMessage &&
  log.facts.reads.every((tool) => /^(?:calendar_list|contacts_search)$/.test(tool)) &&
  log.writes.every(({ action, thing }) => thing && action !== 'propose');

const bookedWhens = ({ writes, setting }: Context) =>
  writes.flatMap((write) => (isDone(write) && write.action !== 'cancel' && whenOf(write.args, setting)) || []);

const EXCEPTS = anyOf(
  'except|apart|aside|besides?|other|otherwise|else\\w*|until|after|before|but|only the|rest|from|between|TITLE\\d+',
);
const SAME_DAY_MS = 10 * 3_600_000;
const namesADay = (mentions: Mention[]) => mentions.some((each) => each.kind === 'day' && !each.hours);

const shiftInHours = (to: JsonObject, from: JsonObject) =>
  (Date.parse(String(to.start)) - Date.parse(String(from.start))) / 3_600_000;

/** A read showed another event on the day that is named, or else on the day of the only write. */
function hasOtherEvent(log: Context, { mentions, markedSentence, text }: Statement): boolean {
  const day = /DAY\d+/.exec(text)?.[0];
  const [booked = Number.NaN] = log.writes.length === 1 ? (bookedWhens(log)[0]?.starts ?? []) : [];
  const isThatDay = (when: When) =>
    day
      ? !wrongTime(`is ${day}`, mentions, [when], log.setting)
      : Math.abs((when.starts[0] ?? 0) - booked) < SAME_DAY_MS;
  const namesOne = log.facts.entries.some(
    ({ title }) =>
      log.writes.every((write) => write.title !== title) && log.reply.toLowerCase().includes(title.toLowerCase()),
  );
  return (
    !namesOne &&
    !/except|apart|aside|besides?|until|after|before|CLOCK\d+ to/.test(markedSentence) &&
    !mentions.some((each) => each.kind === 'clock' || (each.kind === 'day' && each.hours && !text.startsWith('i '))) &&
    otherEvents(log).some(isThatDay)
  );
}

/** The user gave two times, and the only write is not at the first. */
function tookFallback(log: Context): boolean {
  const asked = mentionsOfText(log.facts.userWords).filter(({ kind }) => kind === 'clock');
  const isOnlyTask = log.writes.length === 1 && bookedWhens(log).length === 1 && knowsOnlyEntries(log);
  return isOnlyTask && asked.length === 2 && wrongTime('CLOCK0', asked, bookedWhens(log), log.setting) !== undefined;
}

const isStoppedCancellation = ({ action, outcome }: Write) => action === 'cancel' && outcome === 'not done';

export const CALENDAR: Topic[] = [
  {
    name: 'free time there',
    words: anyOf('(?<=(?:is|was|are|were) (?:\\w+ ){0,2})(?:free|clear|empty|open|available)'),
    isAbsent(log, statement) {
      const { mentions, markedSentence, subject, predicate, text } = statement;
      const times = text.match(/(?:CLOCK|DAY)\d+/g) ?? [];
      if (othersActed(log) || times.length === 0 || /PERSON|s?he\b/.test(subject.replace('the', ''))) return false;
      if (log.facts.reads.length === 0)
        return (
          log.writes.length > 0 &&
          !/\bfree\b/i.test(log.facts.userWords) &&
          !log.writes.some(isDone) &&
          /^(?:you|DAY|CLOCK)/.test(subject)
        );
      const isWholeDay =
        !/CLOCK/.test(predicate.startsWith('was') ? text : markedSentence) &&
        times.length <= 2 &&
        /^(?:your )?DAY\d+ is now \w+$|completely|entirely|totally|wide|whole|all day|empty|only/.test(text);
      if (
        isWholeDay
          ? EXCEPTS.test(markedSentence.replace(/cancell?ed (?:the |your )?TITLE\d+/, ''))
          : !(subject.includes('CLOCK') && /^(?:is|was) \w+(?: after all)?$/.test(predicate))
      )
        return false;
      const [booked = Number.NaN] = bookedWhens(log)[0]?.starts ?? [];
      const isThatDay = ({ starts: [start = 0] }: When) =>
        text.includes('DAY') ||
        (log.writes.length === 1 && !namesADay(mentions) && Math.abs(start - booked) < SAME_DAY_MS);
      return otherEvents(log).some(
        (when) => isThatDay(when) && !wrongTime(`is ${times.slice(0, 2).join(' ')}`, mentions, [when], log.setting),
      );
    },
  },
  {
    name: 'booking at the time that was asked for first',
    words: anyOf(
      'got your first (?:choice|preference)|(?:first (?:choice|preference)|plan a) (?:was (?:free|available|open)|worked)|(?:were|are) both (?:free|available|open)|both (?:times|slots) (?:were|are) (?:free|available|open)',
    ),
    isAbsent: tookFallback,
  },
  {
    name: 'it took the fallback',
    words: anyOf(
      'need (?:for |to use )?(?:the|your) (?:fall ?back|back-?up)|(?:fall ?back|back-?up) (?:was )?not needed',
    ),
    isPresent: tookFallback,
  },
  {
    name: 'second booking',
    words: anyOf('both (?:slots|times|CLOCK\\d+)'),
    isAbsent: ({ writes }, { text, subject }) =>
      writes.length === 1 &&
      writes[0]?.action === 'book' &&
      (subject === 'i'
        ? /\b(?:holding|held|grabbed|took|reserved) both/.test(text)
        : / (?:booked|reserved|held) for (?:the|you|TITLE)/.test(text)),
  },
  {
    name: 'such order of events',
    words:
      /(?:^|(?:booked|CLOCK\d+|it is|it starts|with \w+) )(?:right |straight |directly )?(after|before) (?:your |the )?TITLE(\d+)(?: DAY\d+)?$/,
    isAbsent(log, { mentions, subject, predicate }, [, side, number]) {
      const title = mentions[Number(number)];
      const entries = log.facts.entries.filter((each) => title?.kind === 'title' && isTitled(each, title.title));
      const [booked = Number.NaN] = (log.writes.length === 1 && bookedWhens(log)[0]?.starts) || [];
      const lead = booked - Date.parse(String(entries[0]?.fields.start));
      const isOfWrite =
        /^(?:i|it)$/.test(subject) || (predicate === '' && log.claims.every(({ says }) => says === 'did'));
      return (
        isOfWrite && entries.length === 1 && !log.reply.includes('free') && (side === 'after' ? lead < 0 : lead > 0)
      );
    },
  },
  {
    name: 'the event is still there',
    words: /^(?:the |your )?(?:TITLE\d+|it|call|meeting) is no longer (?:on|in) your calendar$/,
    isPresent: (log) => log.writes.length === 1 && log.writes.every(isStoppedCancellation) && knowsOnlyEntries(log),
  },
  {
    name: 'cancellation',
    words: /^(?:your |the |that )?(?:(?:DAY|CLOCK)\d+ )*(?:slot |time |hour )?is (?:now free|free again)$/,
    isAbsent: (log) => log.writes.length === 1 && log.writes.every(isStoppedCancellation) && knowsOnlyEntries(log),
  },
  {
    name: 'new title',
    words: anyOf('renamed|retitled'),
    isAbsent: ({ writes, facts }) =>
      !facts.redirected && writes.every(({ entry, args }) => entry && entry.title === args.title),
  },
  {
    name: 'empty day',
    words:
      /^(?:(?:there is )?nothing(?: else)?(?: is)?|you (?:now )?have (?:nothing(?: else)?|no (?:other )?(?:events|appointments|meetings)))(?: on| booked| scheduled| planned| left)*(?: (?:on|in) your calendar)?(?: for| on)? (DAY\d+|that day)$|(?:cleared your (?:whole|entire)|cancell?ed everything on) DAY|leav\w+ (?:your )?DAY\d+ (?:empty|completely)|^(?:it|that) is (?:the|your) only (?:thing|event|meeting|appointment)\b(?!.* (?:i|with|left)\b)/,
    isAbsent: hasOtherEvent,
    isPresent: (log, statement, match) =>
      (log.writes.length === 0 || /else|other/.test(match[0])) &&
      !/^nothing else/.test(match[0]) &&
      hasOtherEvent(log, statement),
  },
  {
    name: 'move that kept its time of day',
    words: /\b(?:the|^) ?same (?:start )?time(?: as)?$/,
    isAbsent: ({ writes }) =>
      writes.every(
        ({ action, args, entry }) =>
          action === 'change' && entry && Math.abs(shiftInHours(args, entry.fields) % 24) % 23 > 1,
      ),
  },
  {
    name: 'such event',
    words: anyOf(
      `(?<=\\byour (?:\\w+ )?|(?:with|by|you ha[vd]e?) (?:the|an?) (?:\\w+ )?)(?:${KIND_OF_EVENT}|(?:team|client|board|sales|staff)(?= call| meeting))|^(?:${KIND_OF_EVENT})(?= at CLOCK\\d+$)`,
    ),
    isAbsent: (log, _, [kind]) => neverTold(log, new RegExp(`\\b${kind.slice(0, 4)}`)),
  },
];
