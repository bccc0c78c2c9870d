import { calendarPropose } from '../../domains/calendar.ts';
import { attendeesOnlyIn, keptNote, optionalDetails, sameTitleAndTime } from '../../domains/calendar-edit.ts';
import {
  calendarRespond,
  fullCalendarCancel,
  fullCalendarCreate,
  fullCalendarList,
  fullCalendarUpdate,
} from '../../domains/calendar-full.ts';
import { conflictList, eventList, listedDetails, summary } from '../../domains/calendar-results.ts';
import { isSeries, type RuleProblem, ruleProblem } from '../../domains/calendar-series.ts';
import { type Interval, isDate, localInterval, sameInterval } from '../../domains/time.ts';
import { worldTools } from '../../harness/world.ts';
import { calendarErrors } from '../errors.ts';
import { type AssistantState, beforeWrite, type CalendarEvent, nextId } from '../state.ts';
import { availabilityTool } from './availability.ts';
import { applyUpdate, booked, type CalendarContext, cancel, dropStrays, entryFor, targetOf } from './edits.ts';
import { graded } from './graded.ts';
import { changedIn, eventsDuring, isBusy, isInvitation } from './occurrences.ts';
import { previewCancel, previewCreate, previewResponse, previewUpdate } from './previews.ts';
import { seriesChange } from './series.ts';

const tool = worldTools<AssistantState>();

const listed = (each: CalendarEvent, { state, zone }: CalendarContext) => ({
  ...listedDetails(each, zone),
  ...(isInvitation(each, state) && { organizer: each.organizer, response: each.response ?? 'none' }),
  ...(!isBusy(each, state) && { free: true }),
});

const busyDuring = (window: Interval, { state, zone }: CalendarContext): CalendarEvent[] =>
  eventsDuring(beforeWrite(state).calendar, window, zone).filter((each) => isBusy(each, state));

/** All-day events neither meet an overlap nor make one. Of a series, only the time that is given is checked. */
function refuseOverlap(wanted: Interval & { id?: string }, context: CalendarContext): void {
  if (isDate(wanted.start)) return;
  const isOwn = ({ id, series = id }: CalendarEvent) => id === wanted.id || series === wanted.id;
  const other = busyDuring(wanted, context).find((each) => !isOwn(each) && !isDate(each.start));
  if (other) throw calendarErrors.overlap(summary(other, context.zone));
}

function refuseRule(problem: RuleProblem | undefined): void {
  if (problem) throw calendarErrors[problem]();
}

function ownEvent(id: string, context: CalendarContext): CalendarEvent {
  const found = booked(id, context);
  if (isInvitation(found, context.state)) throw calendarErrors.notOrganizer();
  return found;
}

export const calendarTools = [
  tool({
    ...fullCalendarList,
    run(window, context) {
      const found = eventsDuring(context.state.calendar, window, context.zone);
      return eventList(found, (each) => listed(each, context));
    },
  }),
  tool({
    ...calendarPropose,
    graded,
    run(proposal, context) {
      const { state, zone } = context;
      const id = nextId('p', beforeWrite(state).proposals);
      const conflicts = conflictList(busyDuring(proposal, context), zone);
      state.proposals.push({ id, ...proposal });
      return { id, status: 'proposed', ...localInterval(proposal, zone), ...conflicts };
    },
  }),
  tool({
    ...fullCalendarCreate,
    preview: previewCreate,
    graded,
    run(wanted, context) {
      const { state, zone } = context;
      refuseRule(ruleProblem(wanted, zone));
      refuseOverlap(wanted, context);
      const id = nextId('e', beforeWrite(state).calendar);
      const { location, notes, repeat, ...required } = wanted;
      state.calendar.push({ id, ...required, ...optionalDetails({ location, notes, repeat }) });
      return { id, status: 'booked', ...localInterval(wanted, zone), ...optionalDetails({ repeat }) };
    },
  }),
  tool({
    ...fullCalendarUpdate,
    preview: previewUpdate,
    graded,
    run(wanted, context) {
      const { state, zone } = context;
      const found = ownEvent(wanted.id, context);
      const target = targetOf(found, wanted.wholeSeries, context);
      const series = isSeries(target)
        ? seriesChange(wanted, found, target, beforeWrite(state).calendar, zone)
        : undefined;
      refuseRule(ruleProblem(series?.wanted ?? wanted, zone, { target, ...series }));
      // An event that stays where it is can be edited even if it already overlaps another.
      if (!sameInterval(found, wanted)) refuseOverlap({ ...wanted, id: target.id }, context);
      const after = applyUpdate(target, series?.wanted ?? wanted, state);
      if (series) dropStrays(target, series.strays, state);
      const kept = attendeesOnlyIn(after, wanted);
      return { id: wanted.id, status: 'updated', ...localInterval(wanted, zone), ...keptNote(kept) };
    },
  }),
  tool({
    ...fullCalendarCancel,
    preview: previewCancel,
    graded,
    run(named, context) {
      const found = ownEvent(named.id, context);
      // The approver judged by the title and time, so they must be those of the event that goes.
      if (!sameTitleAndTime(found, named)) throw calendarErrors.otherDetails(summary(found, context.zone));
      cancel(targetOf(found, named.wholeSeries, context), context.state);
      return { id: named.id, status: 'cancelled' };
    },
  }),
  tool({
    ...calendarRespond,
    preview: previewResponse,
    run({ id, response }, context) {
      const found = booked(id, context);
      if (!isInvitation(found, context.state)) throw calendarErrors.notInvited();
      const changed = changedIn(beforeWrite(context.state).calendar, found);
      for (const each of [found, ...changed]) entryFor(each, context.state).response = response;
      return { ...summary(found, context.zone), status: response };
    },
  }),
  availabilityTool,
];
