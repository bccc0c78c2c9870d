import ICAL from 'ical.js';
import { clip } from '../../domains/bounds.ts';
import { localTime } from '../../domains/local-time.ts';
import { sameInterval } from '../../domains/time.ts';
import { addressOf, type EventDetails, type Occurrence } from './occurrences.ts';
import { addTime, timesOf } from './times.ts';

/** Holds the idempotency key of our last write to an event. */
const KEY_PROPERTY = 'x-interlock-key';

export type Author = { key: string; zone: string; organizer?: string };

export const writtenWithKey = (key: string, { event }: Occurrence): boolean =>
  event.getFirstPropertyValue(KEY_PROPERTY) === key;

/** `calendar_list` shortens a long title, so the model may send the shortened one back. */
export const sameTitle = (found: EventDetails, { title }: EventDetails): boolean =>
  title === found.title || title === clip(found.title);

/** Whether the event is what was approved. A server may list the organizer among the attendees, or not. */
export function matches(found: Occurrence, wanted: EventDetails): boolean {
  const organizer = addressOf(found.event.getFirstProperty('organizer'));
  const guests = ({ attendees }: EventDetails) => attendees.filter((each) => each !== organizer).join();
  return sameTitle(found, wanted) && sameInterval(found, wanted) && guests(found) === guests(wanted);
}

export function created(wanted: EventDetails, author: Author): string {
  const calendar = new ICAL.Component('vcalendar');
  calendar.addPropertyWithValue('version', '2.0');
  calendar.addPropertyWithValue('prodid', '-//Interlock//EN');
  const event = calendar.addSubcomponent(new ICAL.Component('vevent'));
  event.addPropertyWithValue('uid', author.key);
  fill(event, wanted, author);
  return fileOf(event);
}

/**
 * The file after an update. To change one occurrence of a series, it adds an override and leaves the series as it is.
 */
export function updated(found: Occurrence, wanted: EventDetails, author: Author): string {
  let { event } = found;
  if (found.slot && !event.hasProperty('recurrence-id')) {
    event = event.parent.addSubcomponent(new ICAL.Component(structuredClone(event.toJSON())));
    for (const name of ['rrule', 'rdate', 'exrule', 'exdate']) event.removeAllProperties(name);
    addTime(event, 'recurrence-id', found.slot);
    setTimes(event, wanted, author.zone);
  }
  fill(event, wanted, author, found);
  revise(event);
  return fileOf(event);
}

/** The file after a cancellation, or undefined if nothing is left in it. */
export function cancelled({ event, slot }: Occurrence): string | undefined {
  if (!slot) return undefined;
  const calendar = event.parent;
  if (event.hasProperty('recurrence-id')) calendar.removeSubcomponent(event);
  const rest = calendar.getAllSubcomponents('vevent');
  const series = rest.find((each) => !each.hasProperty('recurrence-id'));
  if (series) {
    addTime(series, 'exdate', slot);
    revise(series);
  }
  return rest[0] && fileOf(rest[0]);
}

function fill(
  event: ICAL.Component,
  wanted: EventDetails,
  { key, zone, organizer }: Author,
  found?: EventDetails,
): void {
  if (!found || !sameTitle(found, wanted)) event.updatePropertyWithValue('summary', wanted.title);
  if (!found || !sameInterval(found, wanted)) setTimes(event, wanted, zone);

  const staying = new Set(wanted.attendees);
  const present = new Set(found?.attendees);
  for (const person of event.getAllProperties('attendee')) {
    const address = addressOf(person);
    if (address && !staying.has(address)) event.removeProperty(person);
  }
  const invited = wanted.attendees.filter((address) => !present.has(address));
  for (const address of invited) event.addPropertyWithValue('attendee', `mailto:${address}`);
  if (organizer && invited.length > 0 && !event.hasProperty('organizer'))
    event.addPropertyWithValue('organizer', `mailto:${organizer}`);

  event.updatePropertyWithValue(KEY_PROPERTY, key);
  event.updatePropertyWithValue('dtstamp', inUtc(Date.now()));
}

/** An all-day event stays all-day if its new times go from midnight to midnight. */
function setTimes(event: ICAL.Component, { start, end }: EventDetails, zone: string): void {
  const local = (instant: string) => localTime(Date.parse(instant), zone);
  const allDay =
    timesOf(event, 'dtstart')[0]?.time.isDate && [start, end].every((each) => local(each).includes('T00:00:00'));
  const time = (instant: string) =>
    allDay ? ICAL.Time.fromDateString(local(instant).slice(0, 10)) : inUtc(Date.parse(instant));
  for (const name of ['dtstart', 'dtend', 'duration']) event.removeAllProperties(name);
  event.addPropertyWithValue('dtstart', time(start));
  event.addPropertyWithValue('dtend', time(end));
}

/** Raises the sequence number, by which other calendar clients know that this copy is newer. */
function revise(event: ICAL.Component): void {
  event.updatePropertyWithValue('sequence', Number(event.getFirstPropertyValue('sequence')) + 1);
  for (const name of ['dtstamp', 'last-modified']) event.updatePropertyWithValue(name, inUtc(Date.now()));
}

const inUtc = (ms: number) => ICAL.Time.fromJSDate(new Date(ms), true);
const fileOf = (event: ICAL.Component) => `${event.parent.toString()}\r\n`;
