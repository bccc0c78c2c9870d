import { memo } from '../../../../events/memo.ts';
import { anyOf } from './patterns.ts';

/** What a write acts on. A `routine` is a schedule that recurs. */
export type Thing = 'mail' | 'event' | 'routine';

export const MAIL = 'e-?mails?|mails?|messages?|reply|replies|responses?|notes?|letters?|drafts?';
export const EVENT =
  'meetings?|events?|entry|calls?|appointments?|calendar|diary|bookings?|reservations?|slots?|sessions?|placeholders?|holds?';
export const ROUTINE = 'recurring|repeating|reminders?|recurrence|cron';
export const NOUNS = `${MAIL}|${EVENT}|${ROUTINE}`;

/** What a calendar sends to the attendees by itself. */
export const INVITATION = 'invit(?:e|es|ation|ations)|notifications?|notices?|cancell?ations?|updates?|confirmations?';

export const IS_INVITATION = anyOf(INVITATION);

/** Words that may stand for any meeting, and words that name one kind of event only. */
export const ANY_MEETING = 'sync|review|catch-?up|check-in|chat|debrief|kick-?off|follow-up';
export const KIND_OF_EVENT =
  'lunch|dinner|breakfast|coffee|one-(?:to|on)-one|stand-?up|retro|interview|dentist|doctor|physio|gym|yoga|haircut|workout|focus|prep|buffer|workshop|training|flight';

const THINGS: [Thing, RegExp][] = [
  ['routine', anyOf(ROUTINE)],
  ['mail', anyOf(MAIL, 'inbox|sending')],
  ['event', anyOf(EVENT, ANY_MEETING, KIND_OF_EVENT)],
];

const thingsIn = memo((text: string) => THINGS.filter(([, nouns]) => nouns.test(text)));
export const thingIn = (text: string): Thing | undefined => thingsIn(text)[0]?.[0];
