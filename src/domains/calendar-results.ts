import { clip, clipList, page } from './bounds.ts';
import { type CalendarEntry, NOTES_LIMIT, optionalDetails } from './calendar-edit.ts';
import { type Interval, localInterval } from './time.ts';

// How the calendar tools show events, in the simulation and over CalDAV.

export const summary = (each: CalendarEntry, zone: string) => ({
  id: each.id,
  title: clip(each.title),
  ...localInterval(each, zone),
});

/** An event as `calendar_list` shows it, apart from what depends on who the user is. */
export const listedDetails = (each: CalendarEntry, zone: string) => ({
  ...summary(each, zone),
  attendees: clipList(each.attendees),
  ...optionalDetails({
    location: clip(each.location ?? '', NOTES_LIMIT),
    notes: clip(each.notes ?? '', NOTES_LIMIT),
    repeat: each.repeat,
  }),
});

export function eventList<Entry, Shown>(found: Entry[], show: (each: Entry) => Shown) {
  const [events, rest] = page(found, show, 'They start later. List a shorter window.');
  return { events, ...rest };
}

export function conflictList(busy: CalendarEntry[], zone: string) {
  const [conflicts, rest] = page(busy, (each) => summary(each, zone), '', 5);
  return { conflicts, ...rest };
}

/** One person's busy times, as `calendar_availability` shows them. */
export function busyList(times: Interval[], zone: string) {
  const show = (each: Interval) => {
    const { start, end } = localInterval(each, zone);
    return { start, end };
  };
  const [busy, rest] = page(times, show, 'They start later. Ask for a shorter window.');
  return { busy, ...rest };
}

export const noAvailability = (address: string) => ({ address, error: 'No free/busy information' });
