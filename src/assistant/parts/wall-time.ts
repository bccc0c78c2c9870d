import { memo } from '../../../events/memo.ts';
import { localTime } from '../../domains/local-time.ts';
import { DAY_MS, type Interval, MINUTE_MS, MONTHS, utc, WEEKDAYS } from '../../domains/time.ts';
import { readInstant } from '../../guard/instant.ts';

const instantIn = memo((zone: string) =>
  memo((wall: string) => {
    const read = readInstant(wall, zone);
    if (typeof read !== 'number') throw new RangeError(`${wall} ${read.problem}`);
    return read;
  }),
);

export const instantOf = (wall: string, zone: string): number => instantIn(zone)(wall);

/** With its offset, as a brief gives it. */
export const stamped = (wall: string, zone: string): string => localTime(instantOf(wall, zone), zone);

/** What the clocks of `other` show at a wall time of `zone`. */
export const wallIn = (other: string, wall: string, zone: string): string =>
  localTime(instantOf(wall, zone), other).slice(0, 16).replace('T', ' ');

export const plusMinutes = (wall: string, minutes: number): string =>
  utc(Date.parse(`${wall.replace(' ', 'T')}Z`) + minutes * MINUTE_MS)
    .slice(0, 16)
    .replace('T', ' ');

export const plusDays = (date: string, days: number): string => utc(Date.parse(date) + days * DAY_MS).slice(0, 10);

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
