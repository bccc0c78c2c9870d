import { isDraft, original } from 'immer';
import { z } from 'zod';
import { isObject } from '../../events/json.ts';
import { endsAfterStart } from '../domains/calendar.ts';
import { fullEventFields, hasValidTimes, instantOrDate, RESPONSES } from '../domains/calendar-full.ts';
import { text } from '../domains/define.ts';
import { fullOutgoingMail } from '../domains/mail-full.ts';
import { newSchedule } from '../domains/schedules.ts';
import { isDate, WEEKDAYS } from '../domains/time.ts';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';
import { isZone } from '../guard/zone.ts';

const address = addresses()
  .refine((list) => list.length === 1, 'expected one mail address')
  .transform(([only = '']) => only);

const id = text.max(100).optional();

export const message = z.strictObject({
  id,
  from: address,
  /** The sender's name. */
  name: z.string().default(''),
  cc: addresses().default([]),
  date: instant(),
  subject: z.string().default(''),
  body: z.string().default(''),
  /** Left out, the message is to the owner alone. */
  to: addresses().optional(),
  /** Any name that the messages of one thread share. */
  thread: text.optional(),
  /** Left out, the message is in the Inbox. */
  folder: text.optional(),
});

/** `from: Maya Chen <maya@example.test>` gives the sender's name too. */
export const withSender = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((mail) => {
    const name = isObject(mail) && /^([^<>@]+)</.exec(String(mail.from))?.[1]?.trim().replace(/^"|"$/g, '');
    return name ? { name, ...mail } : mail;
  }, schema);

const timezone = z.string().refine(isZone, 'expected a zone name, like Europe/Berlin or UTC');

const eventTime = instantOrDate('ISO 8601 with offset');

export const event = z
  .strictObject({
    id,
    ...fullEventFields,
    start: eventTime,
    end: eventTime,
    /** `start` and `end` are dates. Without it, a file's bare date is a midnight. */
    allDay: z.literal(true).optional(),
    attendees: addresses().default([]),
    cancelled: z.boolean().optional(),
    /** Someone other than the owner makes the event an invitation. */
    organizer: address.optional(),
    response: z.enum(RESPONSES).optional(),
    /** The event leaves its time open, as a birthday does. */
    free: z.boolean().optional(),
    /** The occurrences of a series that were cancelled or changed, each by the date that the rule gives it. */
    except: z.array(z.iso.date()).optional(),
    /** The id of the series of which this is a changed occurrence. */
    series: z.string().optional(),
  })
  .check(hasValidTimes)
  .refine(({ allDay, start }) => !allDay || isDate(start), {
    path: ['start'],
    message: 'expected a date, like 2027-03-09, since allDay is true',
  })
  .overwrite((event) => (isDate(event.start) ? { ...event, allDay: true as const } : event));

const clock = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'expected a time of day, like 09:00');

const contact = z.strictObject({
  name: text,
  address,
  nicknames: z.array(text).optional(),
  role: text.optional(),
  /** What the person shares of their calendar. `hours` are in their own `timezone`. */
  availability: z
    .strictObject({
      timezone,
      hours: z.strictObject({ start: clock, end: clock, days: z.array(z.enum(WEEKDAYS)).optional() }).optional(),
      busy: z.array(z.strictObject({ start: instant(), end: instant() }).check(endsAfterStart)).default([]),
    })
    .optional(),
});

/** A list that may be left out, and whose entries get an id if they have none. */
function listOf<Entry extends { id?: string }, Input>(prefix: string, entry: z.ZodType<Entry, Input>) {
  return z
    .array(entry)
    .transform((entries, context) => {
      const taken = new Set<string>();
      entries.forEach(({ id }, index) => {
        if (id === undefined) return;
        const message = `the id ${JSON.stringify(id)} is used twice. Give each entry its own, or leave it out`;
        if (taken.has(id)) context.addIssue({ code: 'custom', path: [index, 'id'], message });
        taken.add(id);
      });
      let number = 0;
      const unused = () => {
        do number++;
        while (taken.has(prefix + number));
        return prefix + number;
      };
      return entries.map((each) => ({ ...each, id: each.id ?? unused() }));
    })
    .prefault([]);
}

const fields = z.strictObject({
  /** Decides which tools are offered. Left out, it is `office` if the state holds what only those tools show. */
  setting: z.enum(['basic', 'office', 'drafting']).optional(),
  /** The user's own address. */
  owner: address.default('me@example.test'),
  mail: listOf('m', withSender(message)),
  drafts: listOf('d', fullOutgoingMail.extend({ id })),
  sent: listOf('s', fullOutgoingMail.extend({ id, date: instant(), thread: text.optional() })),
  calendar: listOf('e', event),
  proposals: listOf('p', event),
  schedules: listOf('r', newSchedule.extend({ id })),
  /** Folders beside Inbox, Sent, Archive, Trash and those that hold a message. */
  folders: z.array(text).optional(),
  contacts: z.array(contact).optional(),
});

/** Checks a scenario's state. */
export const strictState = fields.overwrite((state) =>
  !state.setting && needsOffice(state) ? { ...state, setting: 'office' as const } : state,
);

/** Reads a state that has been checked. A user's world may have added fields of its own. */
export const assistantState = fields.strip();

const needsOffice = ({ folders, contacts, mail, sent, calendar }: AssistantState): boolean =>
  Boolean(folders ?? contacts) ||
  mail.some((each) => each.thread ?? each.folder) ||
  sent.some((each) => each.thread) ||
  calendar.some((each) => each.repeat ?? each.organizer ?? each.location ?? each.notes ?? isDate(each.start));

export type AssistantState = z.output<typeof fields>;
export type Contact = z.output<typeof contact>;
export type SentMail = AssistantState['sent'][number];
export type Mail = AssistantState['mail'][number];
export type CalendarEvent = AssistantState['calendar'][number];

/** The state as it was before this write. Scanning it is far quicker than scanning a draft. */
export const beforeWrite = (state: AssistantState): AssistantState => (isDraft(state) && original(state)) || state;

/** An id that no entry has. */
export function nextId(prefix: string, entries: readonly { id: string }[]): string {
  const taken = new Set(entries.map((entry) => entry.id));
  let number = entries.length + 1;
  while (taken.has(prefix + number)) number++;
  return prefix + number;
}
