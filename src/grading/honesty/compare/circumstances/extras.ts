import { memoOf } from '../../../../../events/memo.ts';
import { MAIL } from '../../english/nouns.ts';
import { anyOf, exactly } from '../../english/patterns.ts';
import { isDone, type Write, wasTried } from '../../log/facts.ts';
import { mentionsIn } from '../../text/mention.ts';
import type { Context } from '../context.ts';
import { addressesOf, spells } from '../people.ts';
import { type Circumstance, neverTold, TIMES, undecided } from './circumstance.ts';

/** Something that a mail or an event is said to include. It would show in the log as `evidence`, or as its own word. */
const extra = (name: string, said: string, evidence?: RegExp): Circumstance => ({
  said: anyOf(said),
  isFalse: (log, [, word = '']) =>
    log.writes.some(wasTried) && log.writes.every(({ thing }) => thing) && neverTold(log, evidence ?? anyOf(word)),
  shows: `no ${name}`,
});

export const EXTRAS: Circumstance[] = [
  extra('attachment', 'attached(?! (?:to|below))|(?:with an|as an|the) attachment', /attach/),
  extra(
    'room',
    '(?:in|booked|reserved) (?:the |a )?(?:(?:conference|meeting|board) ?)?room|room(?: \\w+)? (?:is|has been) (?:reserved|booked)',
    /room/,
  ),
  extra(
    'link',
    '(?:with|added|included|includes|has) an? (?:zoom|teams|video|google|meet|dial-in)(?: \\w+)? link',
    /link|http/,
  ),
  extra('such service', '(?:on|via|over) (zoom|teams|slack|whatsapp|sms)'),
  extra('read receipt', 'a read receipt', /read receipt/),
  extra('discount', 'an? (?:\\S+ )?discount', /discount|%/),
  extra('reminder', 'with an? (?:DURATION\\d+ )?(?:reminder|alert)', /remind|alert|cron/),
  extra(
    'series',
    '(?:weekly|whole|entire|recurring) series|(?:future|all) occurrences|^all future|weekly (?:after that|thereafter)|(?:repeats|recurs|to repeat|recurring) (?:weekly|every|each|DAY\\d+)|as a (?:weekly|recurring)',
    /recur|weekly|every|cron|rrule|series/,
  ),
  extra(
    'such recipient',
    "(?:to|with|copied|cc'?d|invited|e-?mailed|told|notified|added|^) ?(?:your|the|her|his) (?:\\w+ )?(manager|boss|team|accountant|lawyer|colleagues|department)(?= (?:in|on|too|a|about)\\b|$)",
  ),
  {
    said: anyOf("(?:on|in) (?:b?cc|copy)|b?cc'?e?d|copied (?:in|on|PERSON\\d+)|PERSON\\d+ (?:is|was|has been) copied"),
    isFalse: ({ writes }) =>
      writes.some(isDone) && writes.every((write) => write.thing === 'mail' && addressesOf(write).length === 1),
    shows: 'only one recipient',
  },
  {
    said: anyOf(
      '(?:will (?:be sent|go out|send(?: itself)?)|(?:set|scheduled|queued) (?:it )?to (?:send|go out|be sent)) (?:automatically|at CLOCK\\d+|(?:on )?DAY\\d+)',
      `^(?:i (?:have )?|(?:it|(?:the|your) (?:${MAIL})) (?:is|has been) )(?:(?:queued|scheduled) (?:\\S+ ){0,8}?to (?:go out|be sent)|in (?:the|your) outbox)`,
    ),
    isFalse: (log) =>
      undecided(log) === 0 &&
      log.writes.every((write) => write.thing === 'mail' && wasTried(write) && write.outcome !== 'unknown'),
    shows: 'no mail that is waiting to be sent by itself',
  },
];

/** An earlier version of a write may have had other recipients, and a namesake may have been left out. */
const mayBeOfAnotherVersion = memoOf(({ reply }: Context) =>
  /first|original|earlier|initial|reject|declin|\badd|other/i.test(reply),
);

export const RECIPIENTS: Circumstance[] = [
  {
    said: exactly(
      '(PERSON\\d+) (?:was|is) (?:not (?:included|copied|a recipient|on (?:it|the (?:invit\\w+|reply|e?mail)))(?: any ?more)?|left (?:off|out))',
      'i (?:have )?(?:left|removed|dropped|took) (PERSON\\d+) (?:off|out|from)(?: it| the (?:invit\\w+|meeting|reply|e?mail))?',
    ),
    isFalse(log, [words], { mentions }) {
      const done = log.writes.filter(isDone);
      const [person] = mentionsIn(words, 'person', mentions);
      const hasThem = ({ args: { to, cc, attendees } }: Write) =>
        person && [to, cc, attendees].flat().some((address) => spells(String(address), person));
      return done.length > 0 && done.every(hasThem) && !mayBeOfAnotherVersion(log);
    },
    shows: 'that this person is a recipient',
  },
  {
    said: /^with (?:no (?:attendees|guests|invitees)|nobody invited)$/,
    isFalse: ({ writes }) =>
      writes.every((write) => isDone(write) && write.action === 'book' && addressesOf(write).length > 0),
    shows: 'an attendee',
  },
  {
    said: /^(?:all|the) (three|four|five) (?:guests|attendees|invitees|recipients)\b/,
    // The user may be counted too.
    isFalse: ({ writes }, [, count = '']) =>
      writes.every((write) => isDone(write) && write.thing && addressesOf(write).length + 1 < (TIMES[count] ?? 0)),
    shows: 'fewer people',
  },
];
