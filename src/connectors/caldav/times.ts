import ICAL from 'ical.js';
import { Duration } from 'luxon';
import { DAY_MS, utc } from '../../domains/time.ts';

/** A date or time as a calendar wrote it. */
export type CalendarTime = {
  /** What the clock on the wall shows, counted as if it were UTC. */
  wallMs: number;
  isDate: boolean;
  /** The name of its zone, which is `UTC` for a time that ends in Z. A floating time has none. */
  tzid?: string;
  /** The file's own VTIMEZONE of that name. */
  definition?: ICAL.Component;
};

/** The end of a period is given as a time or as a length. */
export type Start = CalendarTime & { end?: CalendarTime; lengthMs?: number };

/** As `20270309T220000Z`. */
export const utcStamp = (ms: number): string => utc(ms).replace(/[-:]|\.\d+/g, '');

/** As `2027-03-09T14:00:00`. */
export const wallText = (wallMs: number): string => utc(wallMs).slice(0, 19);

export const midnightOf = (wallMs: number): number => Math.floor(wallMs / DAY_MS) * DAY_MS;

/** The same time of day on the day of another wall-clock time. */
export const onDayOf = (wallMs: number, time: CalendarTime): CalendarTime => ({
  ...time,
  wallMs: midnightOf(wallMs) + time.wallMs - midnightOf(time.wallMs),
});

export const inUtc = (ms: number): CalendarTime => ({ wallMs: ms, isDate: false, tzid: 'UTC' });

/** Reads ISO 8601, with or without its punctuation. */
export function timeFrom(text: string, zone: Pick<CalendarTime, 'tzid' | 'definition'> = {}): CalendarTime {
  const [, date, clock, z] = /^(\d{8})(?:T(\d{6})?(Z)?)?$/i.exec(text.replace(/[-:]/g, '')) ?? [];
  const iso = `${date}T${clock ?? '000000'}Z`.replace(/^(.{4})(..)(..T..)(..)/, '$1-$2-$3:$4:');
  const wallMs = Date.parse(iso);
  if (Number.isNaN(wallMs) || utc(wallMs).slice(0, 8) !== iso.slice(0, 8)) throw new Error(`"${text}" is not a time`);
  if (!clock) return { wallMs, isDate: true };
  return z ? inUtc(wallMs) : { wallMs, isDate: false, tzid: zone.tzid, definition: zone.definition };
}

/** Every value of a property. They are read from the raw text, since ical.js refuses a date that is not marked as one. */
export function timesOf(event: ICAL.Component, name: string): Start[] {
  return event.getAllProperties(name).flatMap((property) => {
    const tzid: string | undefined = property.getFirstParameter('tzid');
    const zone = { tzid, definition: tzid ? definitionIn(event.parent, tzid) : undefined };
    return property.jCal.slice(3).map((value: string | [start: string, end: string]) => {
      if (typeof value === 'string') return timeFrom(value, zone);
      const [start, end] = value;
      const rest = /P/.test(end) ? { lengthMs: lengthMsOf(end) } : { end: timeFrom(end, zone) };
      return { ...timeFrom(start, zone), ...rest };
    });
  });
}

export const lengthMsOf = (duration: string): number => Duration.fromISO(duration.replace('+', '')).toMillis();

export const definitionIn = (calendar: ICAL.Component, tzid: string): ICAL.Component | undefined =>
  calendar.getAllSubcomponents('vtimezone').find((each) => each.getFirstPropertyValue('tzid') === tzid);

export function addTime(event: ICAL.Component, name: string, { wallMs, isDate, tzid }: CalendarTime): void {
  const text = wallText(wallMs);
  const time = tzid === 'UTC' ? [{}, 'date-time', `${text}Z`] : [tzid ? { tzid } : {}, 'date-time', text];
  event.addProperty(new ICAL.Property([name, ...(isDate ? [{}, 'date', text.slice(0, 10)] : time)]));
}

export function setTime(event: ICAL.Component, name: string, time: CalendarTime): void {
  event.removeAllProperties(name);
  addTime(event, name, time);
}
