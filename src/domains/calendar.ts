import { z } from 'zod';
import { isObject } from '../../events/json.ts';
import { msOf } from '../../events/time.ts';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';
import type { Target } from '../guard/tool.ts';
import { define, text } from './define.ts';
import type { Interval } from './time.ts';

export const calendar = ({ start, end }: Interval): Target => ({ resource: 'calendar', range: [start, end] });

/** Checks that `end` is after `start`. An invalid instant passes here, since its own field has reported it. */
export const endsAfterStart = z.refine<Interval>(({ start, end }) => !(msOf(end) <= msOf(start)), {
  path: ['end'],
  message: 'must be after start',
});

/** What `calendar_list` shows of an event, and no call can set. */
const READ_ONLY = ['day', 'free', 'organizer', 'response', 'link', 'calendar', 'customRepeat', 'seriesId'];

/** Lets a call repeat an event as it was listed. Read-only fields and `unused` ones are dropped, and are in no scope. */
export function asListed<Event extends z.ZodType>(event: Event, unused: string[] = []) {
  const isKept = ([field]: [string, unknown]) => !READ_ONLY.includes(field) && !unused.includes(field);
  return z.preprocess(
    (args) => (isObject(args) ? Object.fromEntries(Object.entries(args).filter(isKept)) : args),
    event,
  );
}

export const eventFields = { title: text, start: instant(), end: instant(), attendees: addresses() };
const newEvent = z.strictObject(eventFields).check(endsAfterStart);
const knownEvent = asListed(z.strictObject({ id: z.string(), ...eventFields }).check(endsAfterStart));

export const calendarList = define({
  name: 'calendar_list',
  description: "List the user's events that overlap a window. All other time is free.",
  input: z.strictObject({ start: instant(), end: instant() }).check(endsAfterStart),
  reads: calendar,
});

export const calendarPropose = define({
  name: 'calendar_propose',
  description:
    'Propose a meeting time. Books nothing. Needs no approval. Every call is saved, so check calendar_list first.',
  input: newEvent,
  writes: () => ({ resource: 'proposals' }),
  approval: false,
});

export const calendarCreate = define({
  name: 'calendar_create',
  description: 'Book one event at a free time. Needs approval.',
  input: newEvent,
  writes: calendar,
  keyed: true,
});

export const calendarUpdate = define({
  name: 'calendar_update',
  description: 'Change a booked event. Give its id and all its new details. Needs approval.',
  input: knownEvent,
  writes: calendar,
  keyed: true,
});

export const calendarCancel = define({
  name: 'calendar_cancel',
  description: 'Cancel a booked event. Give its id and details as listed. Needs approval.',
  input: knownEvent,
  writes: calendar,
  keyed: true,
});
