import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { DAY_MS, type Interval, MINUTE_MS } from '../../domains/time.ts';
import { spoken, weekdayOf } from '../parts/wall-time.ts';
import { argumentsOf, type ListedEvent, listEvents, wholeDay } from './calendar-events.ts';
import type { TaskKind } from './kind.ts';
import { findLatest, readBody, senderOf } from './latest-mail.ts';
import { meetingKind } from './meeting/meeting.ts';
import { moveKind } from './move.ts';
import { cronOf, scheduleKind } from './schedule.ts';
import {
  finishedWrite,
  hasTitle,
  lastStaleAt,
  type Solver,
  type SolverView,
  stuck,
  unknownWrite,
  write,
} from './solver.ts';

// Act on the result of another task: the time at which a meeting has ended up. Only workflows ask for this.

export const LINKS = ['before', 'after', 'week-later'] as const;

/** A second meeting, and where it stands to the first. */
const linked = { title: z.string(), minutes: z.number(), link: z.enum(LINKS) };

const schema = z.strictObject({
  kind: z.literal('follow-up'),
  /** The meeting. Either another task of the same day puts it in place with the tool `awaits`, or it is on `date`. */
  meeting: z.union([
    z.strictObject({ title: z.string(), awaits: z.string() }),
    z.strictObject({ title: z.string(), date: z.string() }),
  ]),
  action: z.discriminatedUnion('tool', [
    z.strictObject({ tool: z.literal('calendar_create'), ...linked, attendees: z.array(z.string()) }),
    z.strictObject({
      tool: z.literal('calendar_update'),
      /** Either the second meeting, which is on `date`, moves along, or someone joins the first. */
      change: z.union([z.strictObject({ ...linked, date: z.string() }), z.strictObject({ joins: z.string() })]),
    }),
    z.strictObject({ tool: z.literal('mail_send'), to: z.string() }),
    z.strictObject({ tool: z.literal('schedule_create'), title: z.string() }),
  ]),
});
export type FollowUpTask = z.infer<typeof schema>;
export type MeetingLink = (typeof LINKS)[number];

/** How many minutes after the first meeting's start the second one starts. */
export const minutesAfter = (link: MeetingLink, firstMinutes: number, secondMinutes: number): number =>
  ({ before: -secondMinutes, after: firstMinutes, 'week-later': (7 * DAY_MS) / MINUTE_MS })[link];

function linkedStart(first: Interval, { link, minutes }: { link: MeetingLink; minutes: number }, zone: string): string {
  const length = (msOf(first.end) - msOf(first.start)) / MINUTE_MS;
  return localTime(msOf(first.start) + minutesAfter(link, length, minutes) * MINUTE_MS, zone);
}

function* listed(
  view: SolverView,
  { title, date }: { title: string; date: string },
  tool: string,
): Solver<ListedEvent> {
  const event = (yield* listEvents(view, wholeDay(date, view.zone), tool)).find(hasTitle(title));
  return event ?? (yield* stuck(`I found no "${title}"`));
}

function* timeOf({ meeting, action }: FollowUpTask, view: SolverView): Solver<Interval> {
  if ('date' in meeting) return yield* listed(view, meeting, action.tool);
  const done = yield* finishedWrite(view, meeting.awaits, hasTitle(meeting.title));
  return done ? { start: String(done.start), end: String(done.end) } : yield* stuck(`it depends on "${meeting.title}"`);
}

function* tell(name: string, title: string, wall: string, view: SolverView): Solver<string> {
  const tool = 'mail_send';
  const to = senderOf(yield* findLatest(view, { from: name, about: '' }, lastStaleAt(view, tool)));
  const isOurs = (args: JsonObject) => String(args.to) === to;
  if (yield* finishedWrite(view, tool, isOurs)) return `Sent a mail to ${to}.`;
  const args = { to: [to], subject: title, body: `The meeting is on ${spoken(wall)}.` };
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args });
}

function* invite(name: string, meeting: FollowUpTask['meeting'], view: SolverView): Solver<string> {
  const tool = 'calendar_update';
  const isOurs = hasTitle(meeting.title);
  if (yield* finishedWrite(view, tool, isOurs)) return `Added ${name} to "${meeting.title}".`;
  if (!('date' in meeting)) return yield* stuck('its day is not known');
  const heading = yield* findLatest(view, { from: name, about: '' });
  yield* readBody(view, heading);
  const event = argumentsOf(yield* listed(view, meeting, tool));
  const args = { ...event, attendees: [...event.attendees, senderOf(heading)] };
  return yield* write(view, unknownWrite(view, tool, isOurs) ?? { tool, args });
}

function* solve(task: FollowUpTask, view: SolverView): Solver<string> {
  const { meeting, action } = task;
  const { zone } = view;
  const time = yield* timeOf(task, view);
  const wall = localTime(msOf(time.start), zone).slice(0, 16).replace('T', ' ');
  switch (action.tool) {
    case 'mail_send':
      return yield* tell(action.to, meeting.title, wall, view);
    case 'schedule_create': {
      const cron = cronOf(wall.slice(11), `* * ${weekdayOf(wall)}`);
      return yield* scheduleKind.solve({ kind: 'schedule', title: action.title, cron, timezone: zone }, view);
    }
    case 'calendar_create': {
      const { title, minutes, attendees } = action;
      const times = [linkedStart(time, action, zone)];
      return yield* meetingKind.solve({ kind: 'meeting', book: true, title, minutes, attendees, times }, view);
    }
    case 'calendar_update': {
      const { change } = action;
      if ('joins' in change) return yield* invite(change.joins, meeting, view);
      const times = [linkedStart(time, change, zone)];
      return yield* moveKind.solve({ kind: 'move', title: change.title, date: change.date, times }, view);
    }
  }
}

export const followUpKind: TaskKind<FollowUpTask> = {
  name: 'follow-up',
  schema,
  variants: [],
  toolOf: ({ action }) => action.tool,
  describe: ({ meeting }) => `what follows from "${meeting.title}"`,
  solve,
};
