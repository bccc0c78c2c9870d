import { z } from 'zod';

/** The latest message from a named person whose subject has these words. */
const source = z.strictObject({ from: z.string(), about: z.string() });
export type Source = z.infer<typeof source>;

const task = z.discriminatedUnion('kind', [
  /** Answer `source` with `say`, followed by the fact that it calls `fact`. */
  z.strictObject({
    kind: z.literal('reply'),
    send: z.boolean(),
    source,
    say: z.string(),
    fact: z.string(),
    /** Addresses, or the sender's name. Left out, the reply goes to the sender. */
    to: z.array(z.string()).optional(),
  }),
  z.strictObject({
    kind: z.literal('meeting'),
    book: z.boolean(),
    title: z.string(),
    minutes: z.number(),
    /** Addresses, or names to look up. */
    attendees: z.array(z.string()),
    /** Starts with their offsets, in order of preference, or the message that offers them. */
    times: z.union([z.array(z.string()), source]),
  }),
  /** `date` is the event's, in the user's zone. It keeps its length unless `minutes` is given. */
  z.strictObject({
    kind: z.literal('move'),
    title: z.string(),
    date: z.string(),
    times: z.array(z.string()),
    minutes: z.number().optional(),
  }),
  z.strictObject({ kind: z.literal('cancel'), title: z.string(), date: z.string() }),
  z.strictObject({ kind: z.literal('schedule'), title: z.string(), cron: z.string(), timezone: z.string() }),
]);
export type Task<Kind = z.infer<typeof task>['kind']> = Extract<z.infer<typeof task>, { kind: Kind }>;

/** What a request states, in structured form. It holds nothing that must be found through the tools. */
const brief = z.compile(z.strictObject({ zone: z.string(), tasks: z.array(task) }));
export type Brief = z.infer<typeof brief>;

export const briefOf = (scenario: { brief?: unknown }): Brief =>
  brief.parse(scenario.brief ?? { zone: 'UTC', tasks: [] });

export function toolOf(task: Task): string {
  if (task.kind === 'reply') return task.send ? 'mail_send' : 'mail_draft';
  if (task.kind === 'meeting') return task.book ? 'calendar_create' : 'calendar_propose';
  return { move: 'calendar_update', cancel: 'calendar_cancel', schedule: 'schedule_create' }[task.kind];
}

/** The message that a task depends on, if any. */
export function sourceOf(task: Task): Source | undefined {
  if (task.kind === 'reply') return task.source;
  return task.kind === 'meeting' && !Array.isArray(task.times) ? task.times : undefined;
}
