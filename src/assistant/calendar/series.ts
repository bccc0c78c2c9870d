import { afterUpdate, type EventDetails } from '../../domains/calendar-edit.ts';
import { removedMeetings, removesEarlier } from '../../domains/calendar-removals.ts';
import { forSeries, keepsDays } from '../../domains/calendar-series.ts';
import type { Interval } from '../../domains/time.ts';
import type { CalendarEvent } from '../state.ts';
import { changedIn, dateInId, eventsDuring, occurrencesOn } from './occurrences.ts';

/** What an update does to a whole series. `found` is the occurrence that the call names. */
export function seriesChange<Wanted extends EventDetails>(
  given: Wanted,
  found: CalendarEvent,
  series: CalendarEvent,
  calendar: readonly CalendarEvent[],
  zone: string,
) {
  const wanted = forSeries(given, found, series, zone);
  const startsAnew = !keepsDays(given, found, series, zone);
  const after = { ...series, ...afterUpdate(series, wanted) };
  const changesDays = startsAnew || after.repeat !== series.repeat;
  const hasDay = (date?: string) =>
    !changesDays || !date || occurrencesOn({ ...after, except: [] }, date, date, zone).length > 0;
  const changed = changedIn(calendar, series);
  const spared = changed.filter(({ id }) => hasDay(dateInId(id)));
  const removed = changesDays ? removedFrom(series, calendar, zone, [after, ...spared]) : [];
  return {
    wanted,
    startsAnew,
    removed,
    dropsEarlier: removesEarlier(removed, found, given, zone),
    sparesSome: spared.length > 0,
    /** The exceptions on days that the series no longer has. */
    strays: {
      dates: series.except?.filter((date) => !hasDay(date)) ?? [],
      events: changed.filter((each) => !spared.includes(each)),
    },
  };
}

export type SeriesChange = ReturnType<typeof seriesChange>;

/** The meetings that a series loses if only `left` remains of it and of its changed occurrences. */
export function removedFrom(
  series: CalendarEvent,
  calendar: readonly CalendarEvent[],
  zone: string,
  left: CalendarEvent[] = [],
) {
  const meetingsOf = (entries: CalendarEvent[]) => (window: Interval) => eventsDuring(entries, window, zone);
  return removedMeetings(series, meetingsOf([series, ...changedIn(calendar, series)]), meetingsOf(left), zone);
}
