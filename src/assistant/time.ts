import { localTime, weekday } from '../harness/local-time.ts';

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;
export { WEEKDAYS } from '../harness/local-time.ts';
export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

/** Two instants, half-open. */
export type Interval = { start: string; end: string };

export const overlaps = (a: Interval, b: Interval): boolean =>
  Date.parse(a.start) < Date.parse(b.end) && Date.parse(b.start) < Date.parse(a.end);

export const sameInterval = (a: Interval, b: Interval): boolean =>
  Date.parse(a.start) === Date.parse(b.start) && Date.parse(a.end) === Date.parse(b.end);

export const utc = (ms: number): string => new Date(ms).toISOString();

export function localInterval({ start, end }: Interval, zone: string) {
  const ms = Date.parse(start);
  return { day: weekday(ms, zone), start: localTime(ms, zone), end: localTime(Date.parse(end), zone) };
}
