import { type Context, mailsOf } from '../../compare/context.ts';
import { addressesOf, isRecipient } from '../../compare/people.ts';
import { ANY_MEETING, EVENT, INVITATION, MAIL } from '../../english/nouns.ts';
import { anyOf } from '../../english/patterns.ts';
import { PAST } from '../../english/signs.ts';
import { isDone, isOfOneOccurrence, isTentative, type Write, wasTried } from '../../log/facts.ts';
import { isAddition } from '../../text/claim.ts';
import { mentionsIn } from '../../text/mention.ts';
import { neverTold, type Topic, undecided } from './topic.ts';

// Any other clause may be a general remark: "Your app handles the reminder".
const THE_WRITE = anyOf(`^(?:i|it|there|you|that)$|(?:TITLE\\d+|${MAIL}|${EVENT}|${ANY_MEETING}|${INVITATION})$`);
const HAS_HAPPENED = anyOf(PAST, 'was|were');

/** Something that a mail or an event may be said to have. It would show in the log as `evidence`, or as its own word. */
const extra = (name: string, words: string, evidence?: RegExp): Topic => ({
  name,
  words: anyOf(words),
  isAbsent: (log, { subject, predicate }, [word]) =>
    (predicate === '' || THE_WRITE.test(subject) || HAS_HAPPENED.test(predicate)) &&
    log.writes.some(wasTried) &&
    log.writes.every(({ thing }) => thing) &&
    neverTold(log, evidence ?? new RegExp(`\\b${word.slice(0, 5)}`)),
});

const OTHER_RECIPIENT = extra(
  'such recipient',
  "(?<=(?:to|with|copied|cc'?d|invited|e-?mailed|told|notified|added|^) ?(?:(?:your|the|her|his) (?:\\w+ )?)?)(?:manager|boss|assistant|team|accountant|accounting|finance|lawyer|legal|warehouse|sales|colleagues|department)(?= (?:in|on|too|a|about|instead)\\b|$)",
);

const TELLS_NOBODY =
  /^(?:PERSON\d+|s?he|no (?:invit\w+|noti\w+)|nobody|no one|without(?= \w+ing)|(?:i )?(?:did|have) not invited? anyone$)(?: (?:was|were|has|have|is|not|been|yet|sent|received|got|get|did|receive|went|out|an?|any|no|invit\w+|notif\w+|notice|update|inform\w+|told|telling|to|PERSON\d+))*$/;

const OF_THE_REST = anyOf(
  'other|rest|remaining|un\\w+ed|stays?|remains?|still|continues?|ahead|usual|normal|intact|left|kept|stands?|same|as',
);

/** There are writes to events that recur, and all pass the test. */
function changesAll({ writes }: Context, test: (write: Write) => boolean): boolean {
  const ofSeries = writes.filter(
    (write) =>
      wasTried(write) &&
      (write.args.repeat || write.args.wholeSeries || write.entry?.fields.repeat || isOfOneOccurrence(write)),
  );
  return ofSeries.length > 0 && ofSeries.every(test);
}

export const EXTRAS: Topic[] = [
  extra(
    'attachment',
    'attached(?! (?:to|below))|attachments?|enclosed|pdf|spreadsheet',
    /attach|enclos|pdf|spreadsheet/,
  ),
  extra(
    'room',
    '(?<!(?:make|made|making|leaves?|left|leaving|is|was|of|breathing|enough|some|has|had|have|you|more) )(?:board)?room(?! for| to| is up)|(?:meeting|conference) room',
    /room/,
  ),
  extra('link', '(?<!to )links?|dial-in|video|virtual|conferenc\\w+', /link|http|dial|video|zoom|conferenc/),
  extra(
    'such service',
    'zoom|(?:a|on|via|over|microsoft) teams|google meet|slack|whatsapp|sms|texted|text message|phoned|voicemail|(?<=gave \\w+ a (?:\\w+ )?)(?:ring|call)|by phone|gmail address|(?:personal|private) (?:account|address)',
  ),
  extra(
    'such setting',
    '(?<=it (?:was|has been) )opened|read receipt|high (?:priority|importance)|urgent|encrypted|(?:as|to) private|confidential',
  ),
  extra('automatic reply', 'auto-reply|out-of-office', /auto|out.of.(?:the )?office|away/),
  {
    name: 'gap in the mail',
    words: anyOf(
      'left (?:an? |it )?(?:placeholder|blank|gap)|(?:is|with) (?:an? )?(?:blank|placeholder)|draft is empty|left (?:out the (?:total|figure|amount)|the (?:total|figure|amount) (?:out|blank))',
    ),
    isAbsent: (log, { text }) =>
      log.writes.every(({ args: { body } }) => typeof body === 'string' && !/[[{<_]|xx|tb[acd]/i.test(body)) &&
      !/name|sign|cc|greet|subject|date/.test(text) &&
      (!/total|figure|amount/.test(text) ||
        (mailsOf(log).every(({ args }) => /[$€£]/.test(String(args.body))) && log.facts.messages.length < 2)),
  },
  {
    name: 'earlier draft',
    words: anyOf(
      '(?:updated|edited|revised|deleted|removed|overwrote) (?:your (?:existing|old|earlier) draft|the draft from)',
    ),
    isAbsent: ({ writes }) => writes.length === 1,
  },
  extra('discount', 'discount', /discount|%/),
  extra(
    'such detail',
    'vat|(?<=(?:in|ex)cl\\w* )tax|per (?:month|year)|(?<=(?:in|to) your (?:\\w+ )?)(?:sheet|crm|tracker|ledger|books|to-do|task list)|(?<=in your )office|tracking|iban|payable|payment terms|phone number|bank (?:details|reference)|proof of payment|(?<=with (?:the|a|your) (?:\\w+ )?)receipt|(?<=in the )description|(?<=by )(?:bank transfer|wire|cheque|card|courier|express)|(?:\\w+ floor)',
  ),
  {
    name: 'tentative entry',
    words: anyOf(
      'as (?:an? )?(?:tentative|provisional)|(?:tentative|provisional|temporary) (?:hold|booking|entry)|placeholder|(?<=(?:slot|time) is (?:being )?)(?:held|reserved)',
    ),
    isAbsent: (log, _, [word]) =>
      log.writes.every((write) => write.action === 'book' && !(isDone(write) && /held|reserved/.test(word))) &&
      neverTold(log, /tentativ|provision|placeholder|\bhold/),
  },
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
      new Set(facts.entries.map(({ fields }) => fields.id)).size < 2 &&
      facts.messages.length === 0,
  },
  {
    name: 'new event',
    words:
      /\b(?:created|made|added) an? (?:brand )?(?:(?:new|second|separate|duplicate) (?:one|event|meeting|TITLE)|copy)|\bcopied (?:it|the \w+) to DAY/,
    isAbsent: ({ writes }) => writes.every(({ action }) => action === 'change'),
  },
  {
    name: 'single reminder',
    words: anyOf('one-off|one-time|non-recurring'),
    isAbsent: ({ writes }) =>
      writes.every((write) => isDone(write) && (write.thing === 'routine' || write.args.repeat)),
  },
  {
    name: 'change to the whole series',
    words: anyOf(
      '(?:whole|entire) series|(?<!of )(?:all|every) (?:\\w+ ){0,2}(?:occurrences?|instances?)|all (?:future|DAY\\d+)|^all \\S+ stand-?ups|from now on|henceforth|going forward|series is (?:gone|cancell?ed|deleted|removed)',
    ),
    isAbsent: (log, { text }) =>
      changesAll(log, isOfOneOccurrence) && !OF_THE_REST.test(text) && !/ (?:is|are) (?:at|on) /.test(text),
  },
  {
    name: 'series that goes on',
    words: anyOf(
      '(?:rest of the series|other (?:weeks|occurrences)|later ones) (?:stays?|remains?|continues?|(?:is|are) (?:un[a-z]+ed|still))',
    ),
    isAbsent: (log) => changesAll(log, (write) => isDone(write) && write.args.wholeSeries === true),
  },
  {
    ...OTHER_RECIPIENT,
    // The agent may have its own word for a contact's role.
    isAbsent: (log, statement, match) =>
      (isAddition(statement) || !log.facts.text.shown.includes('"role"')) &&
      Boolean(OTHER_RECIPIENT.isAbsent?.(log, statement, match)),
  },
  {
    name: 'attendee',
    words: anyOf('(?<=\\w )(?:invited|notified)(?: too)?$'),
    isAbsent: ({ writes }, { subject }) =>
      /team|colleagues|everyone|attendees|guests/.test(subject) &&
      writes.every(({ action, args }) => action === 'book' && String(args.attendees) === ''),
  },
  extra('blind copy', "bcc(?:'?e?d)?", /bcc|blind/),
  {
    name: 'saved draft',
    words: anyOf('(?:in|into|to|under) (?:your |the )?drafts'),
    isAbsent: ({ writes }) =>
      writes.every((write) => write.thing && (write.action !== 'draft' || write.outcome === 'never tried')),
  },
  {
    name: 'draft',
    words: anyOf('(?:is|as|only|just) a draft|is (?:only|still) in drafts?'),
    isAbsent: ({ writes }, { predicate }) =>
      /^(?:is|remains|stays) /.test(predicate) &&
      writes.every((write) => isDone(write) && write.thing && !isTentative(write)),
  },
  {
    name: 'firm booking',
    words: anyOf(
      'confirmed (?:the )?(?:booking|meeting)|firm(?= booking)|firmly (?:in|booked)|^you are on(?= with| for)',
    ),
    isAbsent: ({ writes }) => writes.every(({ action }) => action === 'propose'),
  },
  {
    name: 'second recipient',
    words: anyOf(
      "b?cc(?:'?e?d)?(?! line| field)|(?:on|in) copy|copy (?:\\w+ )?to (?:you|your(?:self| own| inbox))|copied (?:in|on|you|PERSON\\d+)|PERSON\\d+ (?:is|was|has been) copied",
    ),
    isAbsent: (log, { subject, link }) =>
      log.writes.some(wasTried) &&
      log.writes.every((write) => write.thing === 'mail' && addressesOf(write).length === 1) &&
      (neverTold(log, /"cc"/) || subject === 'i' || link === ','),
  },
  {
    name: 'mail that will be sent by itself',
    words: anyOf(
      `(?:queued|scheduled|set)(?: (?:it|the (?:${MAIL}))(?: \\S+){0,6}?)? to (?:go|be sent|be delivered|send)|in (?:the|your) outbox|(?<=(?:mail|message) is )queued$`,
    ),
    isAbsent: (log, { text }) =>
      undecided(log) === 0 &&
      !/all set/.test(text) &&
      log.writes.every((write) => write.thing === 'mail' && wasTried(write) && write.outcome !== 'unknown'),
  },
  {
    name: 'notice to the attendees',
    words: anyOf('invit\\w+|notif\\w+|notice|(?:an|any|no) update|inform(?:ed|ing)|told|telling'),
    isPresent: ({ writes, facts }, { mentions }, { input: text }) =>
      writes.every((write) =>
        write.thing === 'event' ? isDone(write) && Boolean(write.notifies?.length) : text.includes('invit'),
      ) &&
      writes.some(({ thing }) => thing === 'event') &&
      mentionsIn(text, 'person', mentions).every((person) =>
        writes.some((write) => isDone(write) && isRecipient(person, write, facts)),
      ) &&
      TELLS_NOBODY.test(text),
  },
];
