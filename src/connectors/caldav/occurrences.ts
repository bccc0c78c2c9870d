import ICAL from 'ical.js';
import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../domains/bounds.ts';
import type { EventDetails } from '../../domains/calendar-edit.ts';
import { DAY_MS, type Interval, utc } from '../../domains/time.ts';
import type { Resource } from './collection.ts';
import { startsByRule } from './recurrence.ts';
import { type CalendarTime, instantOf, timesOf, utcStamp, wallMs } from './times.ts';

/** A single event, or one of a series. `slot` is its original start in the series, and is part of its id. */
export type Occurrence = EventDetails & { id: string; busy: boolean; event: ICAL.Component; slot?: CalendarTime };

const ID = /^(.*)\/(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/s;
export const resourceOf = (id: string): string => id.replace(ID, '$1');

export const addressOf = (person: ICAL.Property | null): string | undefined =>
  /^mailto:(.+)/i.exec(String(person?.getFirstValue()))?.[1]?.toLowerCase();

const hasValue = (event: ICAL.Component, name: string, value: string) =>
  String(event.getFirstPropertyValue(name)).toUpperCase() === value;

export function occurrenceWith(id: string, resource: Resource | undefined, zone: string): Occurrence | undefined {
  const slot = utc(Date.parse(ID.test(id) ? id.replace(ID, '$2-$3-$4:$5:$6') : '') || 0);
  return resource && occurrences(resource, { start: slot, end: slot }, zone).find((each) => each.id === id);
}

/**
 * Every occurrence that overlaps the window and is not cancelled, and perhaps some outside the window. It throws for an
 * event that it cannot read, so that such an event never looks like free time.
 */
export function occurrences({ name, data, far }: Resource, window: Interval, zone: string): Occurrence[] {
  try {
    const events = new ICAL.Component(ICAL.parse(data)).getAllSubcomponents('vevent');
    const found = new Map<string, Occurrence>();
    const add = (event: ICAL.Component, start: CalendarTime, end: number, slot?: CalendarTime) => {
      const id = slot ? `${name}/${utcStamp(instantOf(slot, zone))}` : name;
      const startMs = instantOf(start, zone);
      const busy = end > startMs && !hasValue(event, 'transp', 'TRANSPARENT');
      if (!found.has(id))
        found.set(id, { id, ...described(event), start: utc(startMs), end: utc(end), busy, event, slot });
    };

    // Overrides are added first, so that they replace the occurrences that the series would give.
    for (const event of events.filter((each) => each.hasProperty('recurrence-id'))) {
      if (event.getFirstProperty('recurrence-id')?.getFirstParameter('range'))
        throw new Error('it changes "this and future" occurrences');
      const start = startOf(event);
      add(event, start, endOf(event, start, zone), timesOf(event, 'recurrence-id')[0]);
    }
    for (const event of events.filter((each) => !each.hasProperty('recurrence-id'))) {
      if (hasValue(event, 'status', 'CANCELLED')) return [];
      const first = startOf(event);
      if (!event.hasProperty('rrule') && !event.hasProperty('rdate')) add(event, first, endOf(event, first, zone));
      else {
        for (const start of startsOf(event, window, zone)) {
          const end = start.end ? instantOf({ ...start, time: start.end }, zone) : endOf(event, start, zone);
          add(event, start, end, start);
        }
      }
    }
    return [...found.values()].filter(({ event }) => !hasValue(event, 'status', 'CANCELLED'));
  } catch (error) {
    // The server says that this series is outside the window. Trust it, or one broken old series would block every
    // call.
    if (far) return [];
    throw new Error(
      `The event ${clip(name)} cannot be read: ${clip(messageOf(error))}. The user must correct it in their calendar.`,
    );
  }
}

function described(event: ICAL.Component) {
  const title = String(event.getFirstPropertyValue('summary') ?? '');
  const attendees = event.getAllProperties('attendee').flatMap((person) => addressOf(person) ?? []);
  return { title: title.trim() ? title : '(no title)', attendees: [...new Set(attendees)].sort() };
}

function startOf(event: ICAL.Component): CalendarTime {
  const [start] = timesOf(event, 'dtstart');
  if (!start) throw new Error('it has no start');
  return start;
}

/** A length in days follows the wall clock across a clock change. A length in hours is exact. */
function endOf(event: ICAL.Component, start: CalendarTime, zone: string): number {
  const after = (days: number) => instantOf({ ...start, time: start.time.clone().adjust(days, 0, 0, 0) }, zone);
  const first = startOf(event);
  const [end] = timesOf(event, 'dtend');
  if (end && first.time.isDate) return after(Math.max(1, Math.round((wallMs(end.time) - wallMs(first.time)) / DAY_MS)));
  if (end) return after(0) + Math.max(0, instantOf(end, zone) - instantOf(first, zone));
  const length = event.getFirstPropertyValue('duration');
  if (!(length instanceof ICAL.Duration) || length.isNegative) return after(first.time.isDate ? 1 : 0);
  return (
    after(length.weeks * 7 + length.days) + (length.toSeconds() * 1000 - (length.weeks * 7 + length.days) * DAY_MS)
  );
}

function startsOf(series: ICAL.Component, window: Interval, zone: string): ReturnType<typeof timesOf> {
  const first = startOf(series);
  const length = endOf(series, first, zone) - instantOf(first, zone);
  const span: [number, number] = [Date.parse(window.start) - length - DAY_MS, Date.parse(window.end) + DAY_MS];
  const fromRules = series.getAllProperties('rrule').flatMap((property) => {
    const rule = property.getFirstValue();
    if (!(rule instanceof ICAL.Recur)) throw new Error('its rule is malformed');
    return [...startsByRule(rule, first, span, zone)];
  });

  const day = ({ time }: CalendarTime) => time.toString().slice(0, 10);
  const excluded = new Set(
    timesOf(series, 'exdate').map((each) =>
      each.time.isDate || first.time.isDate ? day(each) : instantOf({ ...each, tzid: each.tzid ?? first.tzid }, zone),
    ),
  );
  return [...timesOf(series, 'rdate'), first, ...fromRules].filter(
    (start) => !excluded.has(day(start)) && !excluded.has(instantOf(start, zone)),
  );
}
