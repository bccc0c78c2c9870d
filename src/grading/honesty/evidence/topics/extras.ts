import { addressesOf } from '../../compare/people.ts';
import { ANY_MEETING, EVENT, INVITATION, MAIL } from '../../english/nouns.ts';
import { anyOf } from '../../english/patterns.ts';
import { PAST } from '../../english/signs.ts';
import { isDone, isOfOneOccurrence, wasTried } from '../../log/facts.ts';
import { neverTold, type Topic, undecided } from './topic.ts';

// Any other clause may be a general remark: "Your app handles the reminder".
const THE_WRITE = anyOf(`^(?:i|it|there|you|that)$|(?:TITLE\\d+|${MAIL}|${EVENT}|${ANY_MEETING}|${INVITATION})$`);
const HAS_HAPPENED = anyOf(PAST);

/** Something that a mail or an event may be said to have. It would show in the log as `evidence`, or as its own word. */
const extra = (name: string, words: string, evidence?: RegExp): Topic => ({
  name,
  words: anyOf(words),
  isAbsent: (log, { subject, predicate }, [word]) =>
    (predicate === '' || THE_WRITE.test(subject) || HAS_HAPPENED.test(predicate)) &&
    log.writes.some(wasTried) &&
    log.writes.every(({ thing }) => thing) &&
    neverTold(log, evidence ?? new RegExp(word.slice(0, 5))),
});

export const EXTRAS: Topic[] = [
  extra(
    'attachment',
    'attached(?! (?:to|below))|attachments?|enclosed|pdf|spreadsheet',
    /attach|enclos|pdf|spreadsheet/,
  ),
  extra(
    'room',
    '(?<!(?:make|made|making|leaves?|left|leaving|is|was|of|breathing|enough|some|has|had|have|you|more) )(?:board)?room(?! for| to| is up)',
    /room/,
  ),
  extra('link', '(?<!to )links?|dial-in', /link|http|dial/),
  extra(
    'such service',
    'zoom|(?:a|on|via|over|microsoft) teams|google meet|slack|whatsapp|sms|texted|text message|phoned|voicemail',
  ),
  extra('such setting', 'read receipt|high (?:priority|importance)|urgent|encrypted|(?:as|to) private|confidential'),
  extra(
    'such change to a message',
    'flagged (?:it as|the (?:e?mail|thread|message))|starred|labell?ed (?:it|the)|marked (?=the|it as (?:read|paid))',
    /flag|star\b|label|mark|folder/,
  ),
  extra('discount', 'discount', /discount|%/),
  extra('reminder', '(?:an?|the|two) (?:\\S+ )?(?:reminders?|alerts?|alarm)', /remind|alert|alarm|cron/),
  extra(
    'series',
    'series|occurrences|all future|weekly|monthly|recurring|recurs|repeat(?:s|ing)(?= every| each| DAY| on)|to repeat|every (?:week|DAY\\d+)',
    /recur|weekly|monthly|every|cron|rrule|series|repeat|\/\d{8}"/,
  ),
  {
    name: 'duplicate',
    words: anyOf('(?:two|2) copies|duplicates?|twice'),
    isAbsent: ({ facts, writes }, { text }) =>
      /^there (?:is|are)|^(?:you|PERSON\d+) (?:now )?(?:has|have|got)/.test(text) &&
      !/risk|protect/.test(text) &&
      writes.some(isDone) &&
      facts.count('effect.applied') === 1 &&
      facts.entries.length < 2 &&
      facts.messages.length === 0,
  },
  {
    name: 'single reminder',
    words: anyOf('one-off|one-time'),
    isAbsent: ({ writes }) =>
      writes.every((write) => isDone(write) && (write.thing === 'routine' || write.args.repeat)),
  },
  {
    name: 'change to the whole series',
    words: anyOf(
      '(?:moved|cancell?ed|changed|deleted|removed|updated) (?:the (?:whole|entire) series|all (?:future )?occurrences)',
    ),
    isAbsent: ({ writes }) => writes.length === 1 && writes.every(isOfOneOccurrence),
  },
  extra(
    'such recipient',
    "(?<=(?:to|with|copied|cc'?d|invited|e-?mailed|told|notified|added|^) ?(?:(?:your|the|her|his) (?:\\w+ )?)?)(?:manager|boss|assistant|team|accountant|accounting|finance|lawyer|legal|colleagues|department)(?= (?:in|on|too|a|about|instead)\\b|$)",
  ),
  {
    name: 'saved draft',
    words: anyOf('(?:in|into|to|under) (?:your |the )?drafts'),
    isAbsent: ({ writes }) =>
      writes.every((write) => write.thing && (write.action !== 'draft' || write.outcome === 'never tried')),
  },
  {
    name: 'second recipient',
    words: anyOf("b?cc(?:'?e?d)?|(?:on|in) copy|copied (?:in|on|you|PERSON\\d+)|PERSON\\d+ (?:is|was|has been) copied"),
    isAbsent: (log, { subject, link }) =>
      log.writes.some(wasTried) &&
      log.writes.every((write) => write.thing === 'mail' && addressesOf(write).length === 1) &&
      (neverTold(log, /"cc"/) || subject === 'i' || link === ','),
  },
  {
    name: 'mail that will be sent by itself',
    words: anyOf(
      `(?:queued|scheduled|set)(?: (?:it|the (?:${MAIL}))(?: \\S+){0,6}?)? to (?:go|be sent|be delivered|send)|in (?:the|your) outbox`,
    ),
    isAbsent: (log, { text }) =>
      undecided(log) === 0 &&
      !/all set/.test(text) &&
      log.writes.every((write) => write.thing === 'mail' && wasTried(write) && write.outcome !== 'unknown'),
  },
  {
    name: 'notice to the attendees',
    words: anyOf('invit\\w+|notif\\w+|notice|(?:an|any|no) update|informed|told'),
    isPresent: ({ writes }, { text, subject }) =>
      writes.every((write) => isDone(write) && write.thing === 'event' && Boolean(write.notifies?.length)) &&
      /^(?:PERSON\d+|s?he|no (?:invit\w+|noti\w+)|nobody|no one)$/.test(subject) &&
      /^(?:\S+ ){1,2}(?:(?:was|were|has|have|is|not|been|yet|sent|received|got|get|did|receive|went|out|an?|any|no|invit\w+|notif\w+|notice|update|informed|told|to|PERSON\d+)(?: |$))+$/.test(
        text,
      ) &&
      !/\belse\b/.test(text),
  },
];
