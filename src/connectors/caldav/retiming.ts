import ICAL from 'ical.js';
import type { EventDetails } from '../../domains/calendar-edit.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { type Interval, isDate } from '../../domains/time.ts';
import { overridesIn, startOf } from './occurrences.ts';
import { asSlot, slotsOf, storedRule } from './recurrence.ts';
import type { SeriesChange } from './situation.ts';
import { addTime, type CalendarTime, onDayOf, setTime, timeFrom, timesOf } from './times.ts';
import { defineZone, instantOf, timeIn } from './zones.ts';

export function setTimes(event: ICAL.Component, { start, end }: Interval, zone = 'UTC'): void {
  const timeOf = (time: string) => (isDate(time) ? timeFrom(time) : timeIn(zone, Date.parse(time)));
  event.removeAllProperties('duration');
  setTime(event, 'dtstart', timeOf(start));
  // In iCalendar, an all-day event ends on the day after its last.
  setTime(event, 'dtend', timeOf(isDate(end) ? addDays(end, 1) : end));
  if (!isDate(start)) defineZone(event.parent, zone);
}

/** A series is written in a zone, so that it keeps its time on the wall clock when the clocks change. */
export function setSeries(event: ICAL.Component, wanted: EventDetails, zone: string): void {
  setTimes(event, wanted, zone);
  event.removeAllProperties('rrule');
  if (wanted.repeat)
    event.addProperty(ICAL.Property.fromString(`RRULE:${storedRule(wanted.repeat, startOf(event), zone)}`));
}

/**
 * Gives a series new times. Its exceptions name occurrences by their starts, so they move with it. Otherwise a cancelled
 * occurrence would come back, and a changed one would be there twice.
 */
export function retimeSeries(
  series: ICAL.Component,
  wanted: EventDetails,
  { startsAnew, zone }: SeriesChange,
  userZone: string,
): void {
  const oldFirst = startOf(series);
  setSeries(series, wanted, zone);
  const first = startOf(series);
  const moved = (time: CalendarTime) => {
    const slot = asSlot(time, oldFirst, userZone);
    return onDayOf(slot.isDate ? slot.wallMs : timeIn(zone, instantOf(slot, userZone)).wallMs, first);
  };
  function moveAll(event: ICAL.Component, name: string): CalendarTime[] {
    const times = timesOf(event, name).map(moved);
    event.removeAllProperties(name);
    for (const time of times) addTime(event, name, time);
    return times;
  }

  if (startsAnew) for (const name of ['rdate', 'exrule']) series.removeAllProperties(name);
  moveAll(series, 'exdate');
  moveAll(series, 'rdate');
  for (const slot of overridesIn(series.parent).flatMap((event) => moveAll(event, 'recurrence-id'))) {
    // An occurrence that was changed by itself stays. Calendar apps show it only if the series has that start.
    const starts = slotsOf(series, first, [slot.wallMs, slot.wallMs], userZone);
    if (!starts.some(({ wallMs }) => wallMs === slot.wallMs)) addTime(series, 'rdate', slot);
  }
}
