import ICAL from 'ical.js';
import { messageOf } from '../../../events/errors.ts';
import { clip } from '../../domains/bounds.ts';
import { DAY_MS, type Interval, utc } from '../../domains/time.ts';
import type { Resource } from './collection.ts';
import { instantOf, type Moment, momentsOf, stamp, wallMs } from './moments.ts';
import { repeats } from './recurrence.ts';

export type Details = Interval & { title: string; attendees: string[] };

/** A single event, or one of a series. `slot` is the start that its series gave it, and names it in the id. */
export type Occurrence = Details & { id: string; busy: boolean; event: ICAL.Component; slot?: Moment };

const ID = /^(.*)\/(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/s;
export const resourceOf = (id: string): string => id.replace(ID, '$1');

export const addressOf = (person: ICAL.Property | null): string | undefined =>
  /^mailto:(.+)/i.exec(String(person?.getFirstValue()))?.[1]?.toLowerCase();

const says = (event: ICAL.Component, name: string, value: string) =>
  String(event.getFirstPropertyValue(name)).toUpperCase() === value;

export function occurrenceWith(id: string, resource: Resource | undefined, zone: string): Occurrence | undefined {
  const slot = utc(Date.parse(ID.test(id) ? id.replace(ID, '$2-$3-$4:$5:$6') : '') || 0);
  return resource && occurrences(resource, { start: slot, end: slot }, zone).find((each) => each.id === id);
}

/** At least all that overlap the window, and none that is cancelled. What cannot be read is never taken for free time. */
export function occurrences({ name, data, far }: Resource, window: Interval, zone: string): Occurrence[] {
  try {
    const events = new ICAL.Component(ICAL.parse(data)).getAllSubcomponents('vevent');
    const found = new Map<string, Occurrence>();
    const add = (event: ICAL.Component, start: Moment, end: number, slot?: Moment) => {
      const id = slot ? `${name}/${stamp(instantOf(slot, zone))}` : name;
      const startMs = instantOf(start, zone);
      const busy = end > startMs && !says(event, 'transp', 'TRANSPARENT');
      if (!found.has(id))
        found.set(id, { id, ...described(event), start: utc(startMs), end: utc(end), busy, event, slot });
    };

    // Overrides come first, so that they take their slots.
    for (const event of events.filter((each) => each.hasProperty('recurrence-id'))) {
      if (event.getFirstProperty('recurrence-id')?.getFirstParameter('range'))
        throw new Error('it changes "this and future" occurrences');
      const start = startOf(event);
      add(event, start, endOf(event, start, zone), momentsOf(event, 'recurrence-id')[0]);
    }
    for (const event of events.filter((each) => !each.hasProperty('recurrence-id'))) {
      if (says(event, 'status', 'CANCELLED')) return [];
      const first = startOf(event);
      if (!event.hasProperty('rrule') && !event.hasProperty('rdate')) add(event, first, endOf(event, first, zone));
      else {
        for (const start of startsOf(event, window, zone)) {
          const end = start.end ? instantOf({ ...start, time: start.end }, zone) : endOf(event, start, zone);
          add(event, start, end, start);
        }
      }
    }
    return [...found.values()].filter(({ event }) => !says(event, 'status', 'CANCELLED'));
  } catch (error) {
    // One old series must not shut the whole calendar, so here the server's word is taken.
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

function startOf(event: ICAL.Component): Moment {
  const [start] = momentsOf(event, 'dtstart');
  if (!start) throw new Error('it has no start');
  return start;
}

/** Days are those of the wall clock, and hours are exact. */
function endOf(event: ICAL.Component, start: Moment, zone: string): number {
  const after = (days: number) => instantOf({ ...start, time: start.time.clone().adjust(days, 0, 0, 0) }, zone);
  const first = startOf(event);
  const [end] = momentsOf(event, 'dtend');
  if (end && first.time.isDate) return after(Math.max(1, Math.round((wallMs(end.time) - wallMs(first.time)) / DAY_MS)));
  if (end) return after(0) + Math.max(0, instantOf(end, zone) - instantOf(first, zone));
  const length = event.getFirstPropertyValue('duration');
  if (!(length instanceof ICAL.Duration) || length.isNegative) return after(first.time.isDate ? 1 : 0);
  return (
    after(length.weeks * 7 + length.days) + (length.toSeconds() * 1000 - (length.weeks * 7 + length.days) * DAY_MS)
  );
}

function startsOf(series: ICAL.Component, window: Interval, zone: string): ReturnType<typeof momentsOf> {
  const first = startOf(series);
  const length = endOf(series, first, zone) - instantOf(first, zone);
  const span: [number, number] = [Date.parse(window.start) - length - DAY_MS, Date.parse(window.end) + DAY_MS];
  const ruled = series.getAllProperties('rrule').flatMap((property) => {
    const rule = property.getFirstValue();
    if (!(rule instanceof ICAL.Recur)) throw new Error('its rule is malformed');
    return [...repeats(rule, first, span, zone)];
  });

  const day = ({ time }: Moment) => time.toString().slice(0, 10);
  const excluded = new Set(
    momentsOf(series, 'exdate').map((each) =>
      each.time.isDate || first.time.isDate ? day(each) : instantOf({ ...each, tzid: each.tzid ?? first.tzid }, zone),
    ),
  );
  return [...momentsOf(series, 'rdate'), first, ...ruled].filter(
    (start) => !excluded.has(day(start)) && !excluded.has(instantOf(start, zone)),
  );
}
