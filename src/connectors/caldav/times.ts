import ICAL from 'ical.js';
import { DAY_MS, MINUTE_MS, utc } from '../../domains/time.ts';
import { isZone, offsetIn } from '../../guard/zone.ts';

/** A date or time as a calendar wrote it. */
export type CalendarTime = { time: ICAL.Time; tzid?: string };

/** As `20270309T220000Z`. */
export const utcStamp = (ms: number): string => utc(ms).replace(/[-:]|\.\d+/g, '');

/** What the clock on the wall shows, counted as if it were UTC. */
export const wallMs = ({ year, month, day, hour, minute, second }: ICAL.Time): number =>
  Date.UTC(year, month - 1, day, hour, minute, second);

/** Every value of a property. A period also has an `end`. */
export function timesOf(event: ICAL.Component, name: string): (CalendarTime & { end?: ICAL.Time })[] {
  return event.getAllProperties(name).flatMap((property) => {
    const tzid: string | undefined = property.getFirstParameter('tzid');
    return property
      .getValues()
      .map((value: ICAL.Time | ICAL.Period) =>
        value instanceof ICAL.Period ? { time: value.start, end: value.getEnd(), tzid } : { time: value, tzid },
      );
  });
}

export function addTime(event: ICAL.Component, name: string, { time, tzid }: CalendarTime): void {
  const property = event.addPropertyWithValue(name, time);
  if (tzid) property.setParameter('tzid', tzid);
}

/**
 * Dates and floating times are read in `zone`. For a zone that this computer knows, its rules are used, since the
 * file's may be old.
 */
export function instantOf({ time, tzid }: CalendarTime, zone: string): number {
  const wall = wallMs(time);
  if (time.zone === ICAL.Timezone.utcTimezone && !time.isDate) return wall;
  const name = time.isDate ? zone : (tzid ?? zone);
  if (name !== zone && !isZone(name)) {
    if (time.zone === ICAL.Timezone.localTimezone) throw new Error(`its time zone "${name}" is not defined`);
    return time.toUnixTime() * 1000;
  }
  // RFC 5545: a time that comes twice means the first, and one that is skipped keeps the earlier offset.
  const offsetAt = (ms: number) => offsetIn(name)(ms) * MINUTE_MS;
  const [before, after] = [offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)];
  const later = before !== after && offsetAt(wall - before) !== before && offsetAt(wall - after) === after;
  return wall - (later ? after : before);
}
