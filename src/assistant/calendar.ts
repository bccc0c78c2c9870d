import { z } from 'zod';
import type { JsonObject } from '../../events/json.ts';
import { msOf } from '../../events/time.ts';
import { clip, clipList, page } from '../domains/bounds.ts';
import {
  calendarCancel,
  calendarCreate,
  calendarList,
  calendarPropose,
  calendarUpdate,
  endsAfterStart,
} from '../domains/calendar.ts';
import {
  afterUpdate,
  attendeesOnlyIn,
  type CalendarWrite,
  cancellation,
  creation,
  keptNote,
  sameTitleAndTime,
  update,
} from '../domains/calendar-edit.ts';
import { calendarPreview } from '../domains/calendar-preview.ts';
import { type Interval, localInterval, overlaps, sameInterval } from '../domains/time.ts';
import { instant } from '../guard/instant.ts';
import { NotAppliedError } from '../guard/tool.ts';
import { type WorldContext, worldTools } from '../harness/world.ts';
import { type AssistantState, beforeWrite, type CalendarEvent, event, nextId } from './state.ts';

const tool = worldTools<AssistantState>();

const during = (state: AssistantState, window: Interval): CalendarEvent[] =>
  beforeWrite(state)
    .calendar.filter((each) => !each.cancelled && overlaps(each, window))
    .sort((a, b) => msOf(a.start) - msOf(b.start));

const summary = (each: CalendarEvent, zone: string) => ({
  id: each.id,
  title: clip(each.title),
  ...localInterval(each, zone),
});

/** The event as a draft, to read or change. */
function booked(state: AssistantState, id: string): CalendarEvent {
  const found = state.calendar[beforeWrite(state).calendar.findIndex((each) => each.id === id && !each.cancelled)];
  if (!found) throw new NotAppliedError(`No booked event has the id "${clip(id)}". Take an id from calendar_list.`);
  return found;
}

function refuseOverlap(state: AssistantState, wanted: Interval & { id?: string }, zone: string): void {
  const other = during(state, wanted).find((each) => each.id !== wanted.id);
  if (!other) return;
  const { title, start, end } = summary(other, zone);
  throw new NotAppliedError(`That time overlaps "${title}", ${start} to ${end}. Check calendar_list for a free time.`);
}

/** The owner attends their own events, named or not. */
function graded(args: JsonObject, { owner }: AssistantState): JsonObject {
  const { attendees } = args;
  return Array.isArray(attendees) ? { ...args, attendees: attendees.filter((each) => each !== owner) } : args;
}

/** A preview never refuses. The write itself does, so that a scenario's hazards strike where they are meant to. */
const previewOf =
  <Args>(writeOf: (args: Args) => CalendarWrite) =>
  (args: Args, { state, zone }: WorldContext<AssistantState>) => {
    const write = writeOf(args);
    const { action, wanted } = write;
    const isTarget = (each: CalendarEvent) =>
      action === 'create'
        ? sameTitleAndTime(each, wanted) && each.attendees.join() === wanted.attendees.join()
        : each.id === wanted.id;
    const found = state.calendar.find((each) => !each.cancelled && isTarget(each));
    const notified = (attendees: string[]) => attendees.filter((each) => each !== state.owner);
    return calendarPreview(write, { found, zone, notified });
  };

export const calendarTools = [
  tool({
    ...calendarList,
    run(window, { state, zone }) {
      const show = (each: CalendarEvent) => ({ ...summary(each, zone), attendees: clipList(each.attendees) });
      const [events, rest] = page(during(state, window), show, 'They start later. List a shorter window.');
      return { events, ...rest };
    },
  }),
  tool({
    ...calendarPropose,
    graded,
    run(proposal, { state, zone }) {
      const id = nextId('p', beforeWrite(state).proposals);
      const [conflicts, rest] = page(during(state, proposal), (each) => summary(each, zone), '', 5);
      state.proposals.push({ id, ...proposal });
      return { id, status: 'proposed', ...localInterval(proposal, zone), conflicts, ...rest };
    },
  }),
  tool({
    ...calendarCreate,
    preview: previewOf(creation),
    graded,
    run(wanted, { state, zone }) {
      refuseOverlap(state, wanted, zone);
      const id = nextId('e', beforeWrite(state).calendar);
      state.calendar.push({ id, ...wanted });
      return { id, status: 'booked', ...localInterval(wanted, zone) };
    },
  }),
  tool({
    ...calendarUpdate,
    preview: previewOf(update),
    graded,
    run(wanted, { state, zone }) {
      const found = booked(state, wanted.id);
      // An event that stays where it is can be edited even if it already overlaps another.
      if (!sameInterval(found, wanted)) refuseOverlap(state, wanted, zone);
      Object.assign(found, afterUpdate(found, wanted));
      const kept = attendeesOnlyIn(found, wanted);
      return { id: wanted.id, status: 'updated', ...localInterval(wanted, zone), ...keptNote(kept) };
    },
  }),
  tool({
    ...calendarCancel,
    preview: previewOf(cancellation),
    graded,
    run(named, { state, zone }) {
      const found = booked(state, named.id);
      // The approver judged by the title and time, so they must be those of the event that goes.
      if (!sameTitleAndTime(found, named)) {
        const { title, start, end } = summary(found, zone);
        throw new NotAppliedError(`Event ${found.id} is "${title}", ${start} to ${end}. Give its details as listed.`);
      }
      found.cancelled = true;
      return { id: named.id, status: 'cancelled' };
    },
  }),
];

const writes = () => ({ resource: 'calendar' });

export const calendarChanges = [
  tool({
    name: 'event_added',
    input: event,
    writes,
    run(added, { state }) {
      state.calendar.push({ ...added, id: added.id ?? nextId('e', beforeWrite(state).calendar) });
    },
  }),
  tool({
    name: 'event_moved',
    input: z.strictObject({ id: z.string(), start: instant(), end: instant() }).check(endsAfterStart),
    writes,
    run(moved, { state }) {
      Object.assign(booked(state, moved.id), moved);
    },
  }),
  tool({
    name: 'event_removed',
    input: z.strictObject({ id: z.string() }),
    writes,
    run({ id }, { state }) {
      booked(state, id).cancelled = true;
    },
  }),
];
