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
  const meetingsOf = (entries: CalendarEvent[]) => (window: Interval) => eventsDuring(entries, window, zone);
  const removed = changesDays
    ? removedMeetings(series, meetingsOf([series, ...changed]), meetingsOf([after, ...spared]), zone)
    : [];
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
