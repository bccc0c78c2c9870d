import ICAL from 'ical.js';
import {
  afterUpdate,
  attendeesOnlyIn,
  type CalendarWrite,
  type EventDetails,
  sameTitleAndTime,
} from '../../domains/calendar-edit.ts';
import { localTime } from '../../domains/local-time.ts';
import { sameInterval } from '../../domains/time.ts';
import { addressOf, type Occurrence } from './occurrences.ts';
import { addTime, timesOf } from './times.ts';

/** Holds the idempotency key of our last write to an event. */
const KEY_PROPERTY = 'x-interlock-key';
/** A parameter of that property: how many guests the write kept although its call did not name them. */
const KEPT_PARAMETER = 'x-kept';

export type Account = { zone: string; organizer?: string };
type Author = Account & { key: string };

export const writeKeyOf = ({ event }: Occurrence): unknown => event.getFirstPropertyValue(KEY_PROPERTY) ?? undefined;

/** Whether the event is what was approved. */
export function matches(found: Occurrence, wanted: EventDetails): boolean {
  const kept = Number(found.event.getFirstProperty(KEY_PROPERTY)?.getFirstParameter(KEPT_PARAMETER) ?? 0);
  return (
    sameTitleAndTime(found, wanted) &&
    countGuests(attendeesOnlyIn(wanted, found), found.event) === 0 &&
    countGuests(attendeesOnlyIn(found, wanted), found.event) === kept
  );
}

/** The organizer is not counted, since a server may list them among the attendees, or not. */
const countGuests = (attendees: string[], event: ICAL.Component) =>
  attendees.filter((each) => each !== addressOf(event.getFirstProperty('organizer'))).length;

/** The file after a write, or undefined if nothing is left in it. Only a create has no `found`. */
export function editedFile(
  { action, wanted }: CalendarWrite,
  found: Occurrence | undefined,
  author: Author,
): string | undefined {
  if (!found) return created(wanted, author);
  return action === 'cancel' ? cancelled(found) : updated(found, wanted, author);
}

function created(wanted: EventDetails, author: Author): string {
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
function updated(found: Occurrence, wanted: EventDetails, author: Author): string {
  let { event } = found;
  if (found.slot && !event.hasProperty('recurrence-id')) {
    event = event.parent.addSubcomponent(new ICAL.Component(structuredClone(event.toJSON())));
    for (const name of ['rrule', 'rdate', 'exrule', 'exdate']) event.removeAllProperties(name);
    addTime(event, 'recurrence-id', found.slot);
    setTimes(event, wanted, author.zone);
  }
  const after = afterUpdate(found, wanted);
  fill(event, after, author, found);
  const kept = countGuests(attendeesOnlyIn(after, wanted), event);
  if (kept > 0) event.getFirstProperty(KEY_PROPERTY)?.setParameter(KEPT_PARAMETER, String(kept));
  revise(event);
  return fileOf(event);
}

function cancelled({ event, slot }: Occurrence): string | undefined {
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
  if (found?.title !== wanted.title) event.updatePropertyWithValue('summary', wanted.title);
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

  event.removeAllProperties(KEY_PROPERTY);
  event.addPropertyWithValue(KEY_PROPERTY, key);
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
