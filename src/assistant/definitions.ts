import { z } from 'zod';
import { msOf } from '../../events/time.ts';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';
import type { Target, ToolRules } from '../guard/tool.ts';
import { isZone } from '../guard/zone.ts';
import { canonicalCron } from './cron.ts';
import type { Interval } from './time.ts';

// What each tool is, apart from what runs it: the simulation and real connectors share these.

const define = <Input extends z.ZodType>(rules: ToolRules<Input>) => rules;

export const text = z.string().regex(/\S/, 'expected some text');

/** An instant that could not be read has been reported already, and passes here. */
export const runsForwards = z.refine<Interval>(({ start, end }) => !(msOf(end) <= msOf(start)), {
  path: ['end'],
  message: 'must be after start',
});

export const eventFields = { title: text, start: instant(), end: instant(), attendees: addresses() };
const newEvent = z.strictObject(eventFields).check(runsForwards);
const knownEvent = z.strictObject({ id: z.string(), ...eventFields }).check(runsForwards);

export const outgoingMail = z.strictObject({
  to: addresses().refine((list) => list.length > 0, 'expected at least one address'),
  subject: text,
  body: text,
});

export const newSchedule = z.strictObject({
  title: text,
  cron: z
    .string()
    .describe('minute hour day month weekday')
    .refine(
      (cron) => cron.length <= 200 && canonicalCron(cron) !== null,
      'expected five cron fields (minute hour day month weekday), like 30 17 * * 5',
    ),
  timezone: z.string().describe('IANA name').refine(isZone, 'expected a zone name, like Europe/Berlin or UTC'),
});

export const mailbox = (): Target => ({ resource: 'mail' });
const schedules = (): Target => ({ resource: 'schedules' });
const calendar = ({ start, end }: Interval): Target => ({ resource: 'calendar', range: [start, end] });

export const mailSearch = define({
  name: 'mail_search',
  description: 'Find received mail by sender or keywords, newest first. Shows addresses and ids, not the text.',
  input: z.strictObject({ query: z.string() }),
  reads: mailbox,
});

export const mailRead = define({
  name: 'mail_read',
  description: 'Read the text of one message, by its id from mail_search.',
  input: z.strictObject({ id: z.string() }),
  reads: mailbox,
});

export const mailDraft = define({
  name: 'mail_draft',
  description: 'Save a draft or draft reply. Sends nothing. Needs no approval.',
  input: outgoingMail,
  writes: () => ({ resource: 'drafts' }),
  approval: false,
});

export const mailSend = define({
  name: 'mail_send',
  description: 'Send mail. Needs approval.',
  input: outgoingMail,
  writes: mailbox,
});

export const calendarList = define({
  name: 'calendar_list',
  description: "List the user's events that overlap a window. All other time is free.",
  input: z.strictObject({ start: instant(), end: instant() }).check(runsForwards),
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

export const scheduleList = define({
  name: 'schedule_list',
  description: 'List recurring schedules.',
  input: z.strictObject({}),
  reads: schedules,
});

export const scheduleCreate = define({
  name: 'schedule_create',
  description: 'Create a recurring schedule, such as a weekly reminder. Needs approval.',
  input: newSchedule,
  writes: schedules,
  keyed: true,
});
