import {
  type CalendarWrite,
  cancellation,
  creation,
  type EventDetails,
  sameTitleAndTime,
  update,
} from '../../domains/calendar-edit.ts';
import { calendarPreview, responsePreview } from '../../domains/calendar-preview.ts';
import { isSeries, reachOf } from '../../domains/calendar-series.ts';
import type { Preview } from '../../guard/tool.ts';
import type { CalendarEvent } from '../state.ts';
import { type CalendarContext, targetOf } from './edits.ts';
import { changedIn, eventWith, isInvitation } from './occurrences.ts';
import { removedFrom, type SeriesChange, seriesChange } from './series.ts';

// A preview never refuses. The write itself does, so that a scenario's hazards strike where they are meant to.

type Named = EventDetails & { id: string; wholeSeries?: boolean };

export function previewCreate(wanted: EventDetails, context: CalendarContext): Preview {
  const isSame = (each: CalendarEvent) =>
    sameTitleAndTime(each, wanted) && each.attendees.join() === wanted.attendees.join();
  const found = context.state.calendar.find((each) => !each.cancelled && isSame(each));
  return previewOf(creation(wanted), found, context);
}

export function previewUpdate(wanted: Named, context: CalendarContext): Preview {
  const found = eventWith(context.state.calendar, wanted.id, context.zone);
  const target = found && targetOf(found, wanted.wholeSeries, context);
  if (!found || !target || !isSeries(target)) return previewOf(update(wanted), target, context);
  const series = seriesChange(wanted, found, target, context.state.calendar, context.zone);
  return previewOf(update(series.wanted), target, context, series);
}

export function previewCancel(named: Named, context: CalendarContext): Preview {
  const found = eventWith(context.state.calendar, named.id, context.zone);
  const target = found && targetOf(found, named.wholeSeries, context);
  const removed = target && isSeries(target) ? removedFrom(target, context.state.calendar, context.zone) : [];
  return previewOf(cancellation(named), target, context, { removed });
}

function previewOf(
  write: CalendarWrite,
  found: CalendarEvent | undefined,
  { state, zone }: CalendarContext,
  series?: Partial<SeriesChange>,
): Preview {
  const details = found && write.action !== 'create' ? reachOf(found, series?.sparesSome) : undefined;
  const preview = calendarPreview(write, { found, details, removed: series?.removed, zone });
  return { ...preview, notifies: preview.notifies?.filter((each) => each !== state.owner) };
}

export function previewResponse(
  { id, response }: { id: string; response: string },
  { state, zone }: CalendarContext,
): Preview {
  const found = eventWith(state.calendar, id, zone);
  const invitation = found && isInvitation(found, state) ? found : undefined;
  return responsePreview(invitation, response, zone, invitation && changedIn(state.calendar, invitation));
}
