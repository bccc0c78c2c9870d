import { addDays } from '../../domains/calendar-times.ts';
import { localTime } from '../../domains/local-time.ts';
import { DAY_MS, type Interval, MINUTE_MS, MONTHS, utc, WEEKDAYS } from '../../domains/time.ts';
import { readInstant } from '../../guard/instant.ts';

// A wall time is what a clock on the wall shows, with no zone: `2027-03-09 14:00`.

export function instantOf(wall: string, zone: string): number {
  const read = readInstant(wall, zone);
  if (typeof read !== 'number') throw new RangeError(`${wall} ${read.problem}`);
  return read;
}

/** With its offset, as a brief gives it. */
export const stamped = (wall: string, zone: string): string => localTime(instantOf(wall, zone), zone);

/** What the clocks of `other` show at a wall time of `zone`. */
export const wallIn = (other: string, wall: string, zone: string): string =>
  localTime(instantOf(wall, zone), other).slice(0, 16).replace('T', ' ');

export const plusMinutes = (wall: string, minutes: number): string =>
  utc(Date.parse(`${wall.replace(' ', 'T')}Z`) + minutes * MINUTE_MS)
    .slice(0, 16)
    .replace('T', ' ');

/** The day of the week of a date or a wall time, counted from Sunday. */
export const weekdayOf = (date: string): number => new Date(date.slice(0, 10)).getUTCDay();

export const isWorkingDay = (date: string): boolean => weekdayOf(date) % 6 !== 0;

/** The first `count` days from Monday to Friday that come after `date`. */
export const workingDaysAfter = (date: string, count: number): string[] =>
  Array.from({ length: 2 * count + 2 }, (_, index) => addDays(date, index + 1))
    .filter(isWorkingDay)
    .slice(0, count);

export const cityOf = (zone: string): string => zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ');

export function slot(wall: string, minutes: number, zone: string): Interval {
  const ms = instantOf(wall, zone);
  return { start: utc(ms), end: utc(ms + minutes * MINUTE_MS) };
}

/** `14:00` as `2:00 pm`. */
export function spokenClock(clock: string): string {
  const hour = Number(clock.slice(0, 2));
  return `${hour % 12 || 12}${clock.slice(2)} ${hour < 12 ? 'am' : 'pm'}`;
}

/** `2027-03-09` as `Tuesday 9 March`. */
export function spokenDate(date: string): string {
  const day = new Date(date.slice(0, 10));
  return `${WEEKDAYS[day.getUTCDay()]} ${day.getUTCDate()} ${MONTHS[day.getUTCMonth()]}`;
}

/** `2027-03-09 14:00` as `Tuesday 9 March at 2:00 pm`. */
export const spoken = (wall: string): string => `${spokenDate(wall)} at ${spokenClock(wall.slice(11))}`;

/** The wall times in a text that `spoken` could have written. Each is the next such day from the date `written`. */
export function spokenTimesIn(text: string, written: string): string[] {
  const year = Number(written.slice(0, 4));
  return [...text.matchAll(/(\d+) (\w+) at (\d+):(\d\d) ([ap])m/g)].map(([, day, month = '', hour, minute, half]) => {
    const dayIn = (year: number) => Date.UTC(year, MONTHS.indexOf(month), Number(day));
    // A message of December may name a day in January.
    const date = utc(dayIn(dayIn(year) < Date.parse(written) - 2 * DAY_MS ? year + 1 : year)).slice(0, 10);
    return `${date} ${String((Number(hour) % 12) + (half === 'p' ? 12 : 0)).padStart(2, '0')}:${minute}`;
  });
}
