import ICAL from 'ical.js';
import type { EventDetails } from '../../domains/calendar-edit.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { DAY_MS, type Interval, isDate, sameInterval } from '../../domains/time.ts';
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
  setRule(event, wanted, zone);
}

function setRule(event: ICAL.Component, { repeat }: EventDetails, zone: string): void {
  event.removeAllProperties('rrule');
  if (repeat) event.addProperty(ICAL.Property.fromString(`RRULE:${storedRule(repeat, startOf(event), zone)}`));
}

/** Gives a series the times and the rule of `after`. `before` has those that it had. */
export function reschedule(
  series: ICAL.Component,
  before: EventDetails,
  after: EventDetails,
  change: SeriesChange,
  userZone: string,
): void {
  if (change.startsAnew || !sameInterval(before, after)) retime(series, after, change, userZone);
  else if (change.changesDays) setRule(series, after, change.zone);
  else return;
  settleExceptions(series, change, userZone);
}

/**
 * Gives a series new times. Its exceptions name occurrences by their starts, so they move with it. Otherwise a cancelled
 * occurrence would come back, and a changed one would be there twice.
 */
function retime(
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
  function moveAll(event: ICAL.Component, name: string): void {
    const times = timesOf(event, name).map(moved);
    event.removeAllProperties(name);
    for (const time of times) addTime(event, name, time);
  }

  if (startsAnew) for (const name of ['rdate', 'exrule']) series.removeAllProperties(name);
  moveAll(series, 'exdate');
  moveAll(series, 'rdate');
  for (const event of overridesIn(series.parent)) moveAll(event, 'recurrence-id');
}

/** An exception goes if the series' new days do not include its own. */
function settleExceptions(series: ICAL.Component, { changesDays }: SeriesChange, zone: string): void {
  const first = startOf(series);
  const slotsIn = (event: ICAL.Component, name: string) =>
    timesOf(event, name).map((time) => asSlot(time, first, zone));
  const isInSeries = (slot: CalendarTime) =>
    slotsOf(series, first, [slot.wallMs - DAY_MS, slot.wallMs + DAY_MS], zone).some(
      (start) => instantOf(start, zone) === instantOf(slot, zone),
    );
  // The cancelled starts are taken out meanwhile, since they would hide what the rule gives.
  const cancelled = slotsIn(series, 'exdate');
  series.removeAllProperties('exdate');
  for (const event of overridesIn(series.parent)) {
    const [slot] = slotsIn(event, 'recurrence-id');
    if (!slot || isInSeries(slot)) continue;
    if (changesDays) series.parent.removeSubcomponent(event);
    // It was off the rule before. Calendar apps show it only if the series has that start.
    else addTime(series, 'rdate', slot);
  }
  for (const slot of cancelled.filter(isInSeries)) addTime(series, 'exdate', slot);
}
