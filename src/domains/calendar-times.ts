import { DateTime } from 'luxon';
import { memo } from '../../events/memo.ts';
import { msOf } from '../../events/time.ts';
import { DAY_MS, type Interval, isDate, utc } from './time.ts';

/** The instant of a wall-clock time. One that the clocks skip is moved forward, as RFC 5545 has it. */
const instantIn = memo((zone: string) => memo((wall: string) => utc(DateTime.fromISO(wall, { zone }).toMillis())));

export const addDays = (date: string, days: number): string => utc(msOf(date) + days * DAY_MS).slice(0, 10);

/** The instants that an event takes up. An all-day event runs from midnight to midnight. */
export const spanOf = (event: Interval, zone: string): Interval =>
  isDate(event.start) ? { start: instantIn(zone)(event.start), end: instantIn(zone)(addDays(event.end, 1)) } : event;

/** The times of an event like `model` that starts at another wall-clock time. */
export function timesAt(wall: string, model: Interval, zone: string): Interval {
  const length = msOf(model.end) - msOf(model.start);
  if (isDate(model.start)) return { start: wall.slice(0, 10), end: addDays(wall.slice(0, 10), length / DAY_MS) };
  const start = instantIn(zone)(wall);
  return { start, end: utc(msOf(start) + length) };
}
