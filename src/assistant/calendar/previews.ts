import {
  type CalendarWrite,
  cancellation,
  creation,
  type EventDetails,
  sameTitleAndTime,
  update,
} from '../../domains/calendar-edit.ts';
import { calendarPreview, responsePreview } from '../../domains/calendar-preview.ts';
import { forSeries, isSeries, reachOf } from '../../domains/calendar-series.ts';
import type { Preview } from '../../guard/tool.ts';
import type { CalendarEvent } from '../state.ts';
import { type Context, targetOf } from './edits.ts';
import { changedIn, eventWith, isInvitation } from './occurrences.ts';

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
  const isChanged = (each: CalendarEvent) => each.series !== undefined && each.series === found?.id && !each.cancelled;
  const sparesSome = write.action === 'update' && state.calendar.some(isChanged);
  const details = found && write.action !== 'create' ? reachOf(found, sparesSome) : undefined;
  const preview = calendarPreview(write, { found, details, zone });
  return { ...preview, notifies: preview.notifies?.filter((each) => each !== state.owner) };
}

export function previewResponse({ id, response }: { id: string; response: string }, { state, zone }: Context): Preview {
  const found = eventWith(state.calendar, id, zone);
  const invitation = found && isInvitation(found, state) ? found : undefined;
  return responsePreview(invitation, response, zone, invitation && changedIn(state.calendar, invitation));
}
