import { clip } from '../../domains/bounds.ts';
import {
  type CalendarWrite,
  cancellation,
  creation,
  type EventDetails,
  optionalDetails,
  sameTitleAndTime,
  update,
} from '../../domains/calendar-edit.ts';
import { calendarPreview } from '../../domains/calendar-preview.ts';
import { localInterval } from '../../domains/time.ts';
import type { Preview } from '../../guard/tool.ts';
import type { CalendarEvent } from '../state.ts';
import { type Context, forSeries, isSeries, targetOf } from './edits.ts';
import { eventWith, isInvitation } from './occurrences.ts';

// A preview never refuses. The write itself does, so that a scenario's hazards strike where they are meant to.

type Named = EventDetails & { id: string; wholeSeries?: boolean };

export function previewCreate(wanted: EventDetails, context: Context): Preview {
  const isSame = (each: CalendarEvent) =>
    sameTitleAndTime(each, wanted) && each.attendees.join() === wanted.attendees.join();
  const found = context.state.calendar.find((each) => !each.cancelled && isSame(each));
  return previewOf(creation(wanted), found, context);
}

export function previewUpdate(wanted: Named, context: Context): Preview {
  const found = eventWith(context.state.calendar, wanted.id, context.zone);
  const target = found && targetOf(found, wanted.wholeSeries, context);
  const write = update(found && target && isSeries(target) ? forSeries(wanted, found, target, context.zone) : wanted);
  return previewOf(write, target, context);
}

export function previewCancel(named: Named, context: Context): Preview {
  const found = eventWith(context.state.calendar, named.id, context.zone);
  return previewOf(cancellation(named), found && targetOf(found, named.wholeSeries, context), context);
}

function previewOf(write: CalendarWrite, found: CalendarEvent | undefined, { state, zone }: Context): Preview {
  const notified = (attendees: string[]) => attendees.filter((each) => each !== state.owner);
  const details = found && write.action !== 'create' ? reachOf(found) : undefined;
  const isChanged = (each: CalendarEvent) => each.series !== undefined && each.series === found?.id && !each.cancelled;
  if (details && write.action === 'update' && state.calendar.some(isChanged))
    details.series = 'The series changes, apart from the occurrences that were changed one by one';
  return calendarPreview(write, { found, details, zone, notified });
}

function reachOf(event: CalendarEvent) {
  if (isSeries(event)) return { series: 'The whole series changes' };
  return event.series ? { series: 'Only this occurrence changes' } : undefined;
}

export function previewResponse({ id, response }: { id: string; response: string }, { state, zone }: Context): Preview {
  const found = eventWith(state.calendar, id, zone);
  if (!found?.organizer || !isInvitation(found, state))
    return { title: 'Answer an invitation that does not exist', before: null, after: null };
  const { title, organizer } = found;
  const event = { title, ...localInterval(found, zone), organizer, ...optionalDetails(found), ...reachOf(found) };
  return {
    title: `Mark "${clip(title)}" as ${response}`,
    before: { ...event, response: found.response ?? 'none' },
    after: { ...event, response },
    notifies: [organizer],
  };
}
