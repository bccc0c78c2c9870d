import { msOf } from '../../events/time.ts';
import { localTime, weekday } from './local-time.ts';

export { DAY_MS, MINUTE_MS, utc } from '../../events/time.ts';
export { WEEKDAYS } from './local-time.ts';
export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

/** Two instants. The interval includes `start`, and does not include `end`. */
export type Interval = { start: string; end: string };

export const overlaps = (a: Interval, b: Interval): boolean =>
  msOf(a.start) < msOf(b.end) && msOf(b.start) < msOf(a.end);

export const sameInterval = (a: Interval, b: Interval): boolean =>
  msOf(a.start) === msOf(b.start) && msOf(a.end) === msOf(b.end);

/** An all-day event has dates for its `start` and `end`, such as `2027-03-09`. Its `end` is its last day. */
export const isDate = (time: string): boolean => time.length === 10;

export function localInterval({ start, end }: Interval, zone: string) {
  if (isDate(start)) return { day: weekday(msOf(start), 'UTC'), start, end };
  const ms = msOf(start);
  return { day: weekday(ms, zone), start: localTime(ms, zone), end: localTime(msOf(end), zone) };
}
