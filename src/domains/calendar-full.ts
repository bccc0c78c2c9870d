import { z } from 'zod';
import { msOf } from '../../events/time.ts';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';
import type { Target } from '../guard/tool.ts';
import {
  asListed,
  calendar,
  calendarCancel,
  calendarCreate,
  calendarList,
  calendarUpdate,
  endsAfterStart,
  eventFields,
} from './calendar.ts';
import { define, optional } from './define.ts';
import { repeatRule } from './repeat.ts';
import { type Interval, isDate } from './time.ts';

// The tools of a calendar that has all-day events, series and invitations. They take every call that those of
// calendar.ts take. A connector offers one only if it honours all of its fields.

const [anInstant, aDate] = [
  instant(),
  z.iso.date('names a day that does not exist').regex(/^[0-8]/, 'is too far ahead'),
];

export const instantOrDate = (description: string) =>
  z
    .string()
    .describe(description)
    .transform((text, context) => {
      const { data, error } = (/^\d{4}-\d\d-\d\d$/.test(text) ? aDate : anInstant).safeParse(text);
      for (const { message } of error?.issues ?? []) context.addIssue({ code: 'custom', message });
      return data ?? z.NEVER;
    });

export const hasValidTimes = z.superRefine<Interval>(({ start, end }, context) => {
  const refuse = (message: string) => context.addIssue({ code: 'custom', path: ['end'], message });
  // An invalid time is reported by its own field.
  if (typeof start !== 'string' || typeof end !== 'string') return;
  if (isDate(start) !== isDate(end)) refuse('must be a date if start is one, and a time if start is one');
  else if (isDate(start) ? end < start : msOf(end) <= msOf(start)) refuse('must be after start');
});

/** An empty text is kept, because in an update it clears the field. */
const clearable = z.preprocess((value) => value ?? undefined, z.string().optional()).optional();

const basicFields = {
  ...eventFields,
  start: instantOrDate('ISO 8601 with offset; all-day: first date'),
  end: instantOrDate('ISO 8601 with offset; all-day: last date'),
};
export const fullEventFields = {
  ...basicFields,
  location: clearable,
  notes: clearable,
  repeat: optional(repeatRule()),
};

const wholeSeries = optional(z.boolean().describe('default: only this occurrence'));

/** Dates name no instants until the calendar's zone is known, so an all-day write touches the whole calendar. */
export const calendarAt = (event: Interval): Target =>
  isDate(event.start) ? { resource: 'calendar' } : calendar(event);

export const fullCalendarList = define({
  ...calendarList,
  description: `List the user's events that overlap a window. All other time is free. An event with "free" blocks no time.`,
});

export const fullCalendarCreate = define({
  ...calendarCreate,
  description: 'Book one event or series at a free time. Needs approval.',
  input: z.strictObject(fullEventFields).check(hasValidTimes),
  writes: calendarAt,
});

export const fullCalendarUpdate = define({
  ...calendarUpdate,
  description:
    'Change a booked event. Give its id and its new details. Optional ones stay if left out. Needs approval.',
  input: asListed(z.strictObject({ id: z.string(), ...fullEventFields, wholeSeries }).check(hasValidTimes)),
  writes: calendarAt,
});

export const fullCalendarCancel = define({
  ...calendarCancel,
  description: 'Cancel a booked event. Give its id, title, times and attendees as listed. Needs approval.',
  input: asListed(z.strictObject({ id: z.string(), ...basicFields, wholeSeries }).check(hasValidTimes), [
    'location',
    'notes',
    'repeat',
  ]),
  writes: calendarAt,
});

export const RESPONSES = ['accepted', 'declined', 'tentative'] as const;

export const calendarRespond = define({
  name: 'calendar_respond',
  description: 'Answer an invitation, by its id from calendar_list. Needs approval.',
  input: z.strictObject({ id: z.string(), response: z.enum(RESPONSES) }),
  writes: () => ({ resource: 'calendar' }),
  keyed: true,
});

export const calendarAvailability = define({
  name: 'calendar_availability',
  description: "Get other people's busy times in a window, and their zones and working hours.",
  input: z
    .strictObject({
      people: addresses().refine(({ length }) => length > 0 && length <= 8, 'expected one to eight addresses'),
      start: instant(),
      end: instant(),
    })
    .check(endsAfterStart),
  reads: () => ({ resource: 'availability' }),
});
