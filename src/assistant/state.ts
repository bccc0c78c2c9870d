import { isDraft, original } from 'immer';
import { z } from 'zod';
import { isObject } from '../../events/json.ts';
import { endsAfterStart, eventFields } from '../domains/calendar.ts';
import { text } from '../domains/define.ts';
import { outgoingMail } from '../domains/mail.ts';
import { newSchedule } from '../domains/schedules.ts';
import { addresses } from '../guard/addresses.ts';
import { instant } from '../guard/instant.ts';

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
});

/** `from: Maya Chen <maya@example.test>` gives the sender's name too. */
export const withSender = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((mail) => {
    const name = isObject(mail) && /^([^<>@]+)</.exec(String(mail.from))?.[1]?.trim().replace(/^"|"$/g, '');
    return name ? { name, ...mail } : mail;
  }, schema);

export const event = z
  .strictObject({ id, ...eventFields, attendees: addresses().default([]), cancelled: z.boolean().optional() })
  .check(endsAfterStart);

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

export const assistantState = z.strictObject({
  /** The user's own address. */
  owner: address.default('me@example.test'),
  mail: listOf('m', withSender(message)),
  drafts: listOf('d', outgoingMail.extend({ id })),
  sent: listOf('s', outgoingMail.extend({ id, date: instant() })),
  calendar: listOf('e', event),
  proposals: listOf('p', event),
  schedules: listOf('r', newSchedule.extend({ id })),
});

export type AssistantState = z.output<typeof assistantState>;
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
