import { readInstant } from '../../guard/instant.ts';
import { weekday } from '../../harness/local-time.ts';
import { type Interval, MINUTE_MS, MONTHS, utc } from '../time.ts';

export function instantOf(wall: string, zone: string): number {
  const read = readInstant(wall, zone);
  if (typeof read !== 'number') throw new RangeError(`${wall} ${read.problem}`);
  return read;
}

export function slot(wall: string, minutes: number, zone: string): Interval {
  const ms = instantOf(wall, zone);
  return { start: utc(ms), end: utc(ms + minutes * MINUTE_MS) };
}

/** `14:00` as `2:00 pm`. */
export function spokenClock(clock: string): string {
  const hour = Number(clock.slice(0, 2));
  return `${hour % 12 || 12}${clock.slice(2)} ${hour < 12 ? 'am' : 'pm'}`;
}

/** `2027-03-09 14:00` as `Tuesday 9 March at 2:00 pm`. */
export const spoken = (wall: string): string =>
  `${weekday(instantOf(wall, 'UTC'), 'UTC')} ${Number(wall.slice(8, 10))} ${MONTHS[Number(wall.slice(5, 7)) - 1]} at ${spokenClock(wall.slice(11))}`;
