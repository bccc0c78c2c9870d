import ICAL from 'ical.js';
import { afterUpdate, type EventDetails } from '../../domains/calendar-edit.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { sameInterval } from '../../domains/time.ts';
import { isOverride, mainEventIn, type Occurrence, overridesIn } from './occurrences.ts';
import { addressOf, isUser, type User, usersLines } from './people.ts';
import { reschedule, setSeries, setTimes } from './retiming.ts';
import type { Situation } from './situation.ts';
import { addTime, inUtc, setTime } from './times.ts';
import { markWritten } from './write-mark.ts';

/** A copy of the file as a write leaves it, or undefined if nothing is left in it. `key` is the write's idempotency key. */
export function editedFile({ write, target, series }: Situation, user: User, key: string): ICAL.Component | undefined {
  if (write.action === 'create') return created(write.wanted, user, key);
  if (!target) return undefined;
  if (write.action === 'cancel') return cancelled(target);
  const event = ownEvent(target);
  if (write.action === 'respond') return answered(event, write.wanted.response, isSeries(target), user);

  const after = afterUpdate(target, series?.wanted ?? write.wanted);
  if (series) reschedule(event, target, after, series, user.zone);
  else if (after.repeat && !target.series) setSeries(event, after, user.zone);
  else if (!sameInterval(target, after)) setTimes(event, after);
  fill(event, after, user, target);
  revise(event);
  markWritten(event, key, user);
  return event.parent;
}

export function newFile(): ICAL.Component {
  const root = new ICAL.Component('vcalendar');
  root.addPropertyWithValue('version', '2.0');
  root.addPropertyWithValue('prodid', '-//Interlock//EN');
  return root;
}

export const textOfFile = (root: ICAL.Component): string => `${root.toString()}\r\n`;

function created(wanted: EventDetails, user: User, key: string): ICAL.Component {
  const event = newFile().addSubcomponent(new ICAL.Component('vevent'));
  event.addPropertyWithValue('uid', key);
  setTime(event, 'dtstamp', inUtc(Date.now()));
  if (wanted.repeat) setSeries(event, wanted, user.zone);
  else setTimes(event, wanted);
  fill(event, wanted, user);
  markWritten(event, key, user);
  return event.parent;
}

const copyOf = (component: ICAL.Component) => new ICAL.Component(structuredClone(component.toJSON()));

/** The VEVENT of `target` alone, in a copy of its file. An occurrence that has none is given an override. */
function ownEvent(target: Occurrence): ICAL.Component {
  const { event, slot, inRange } = target;
  const root = copyOf(event.parent);
  const same = root.getAllSubcomponents()[event.parent.getAllSubcomponents().indexOf(event)];
  if (same && (!slot || (isOverride(event) && inRange !== 'later'))) return same;
  const override = root.addSubcomponent(copyOf(event));
  for (const name of ['rrule', 'rdate', 'exrule', 'exdate']) override.removeAllProperties(name);
  if (slot) setTime(override, 'recurrence-id', slot);
  setTimes(override, target);
  return override;
}

function cancelled(target: Occurrence): ICAL.Component | undefined {
  if (!target.slot) return undefined;
  const event = ownEvent(target);
  const root = event.parent;
  root.removeSubcomponent(event);
  const series = mainEventIn(root);
  if (series) {
    addTime(series, 'exdate', target.slot);
    revise(series);
  }
  return root.getFirstSubcomponent('vevent') ? root : undefined;
}

/** An answer to a series goes for its changed occurrences too, whatever they were answered before. */
function answered(event: ICAL.Component, response: string, wholeSeries: boolean, user: User): ICAL.Component {
  for (const part of [event, ...(wholeSeries ? overridesIn(event.parent) : [])]) {
    for (const line of usersLines(part, user)) {
      line.setParameter('partstat', response.toUpperCase());
      line.removeParameter('rsvp');
    }
    part.getFirstProperty('organizer')?.removeParameter('schedule-status');
  }
  return event.parent;
}

/** The property for each text, and those in which calendar apps keep a richer copy that would show the old text. */
const TEXTS = [
  ['title', 'summary', []],
  ['location', 'location', ['x-apple-structured-location']],
  ['notes', 'description', ['x-alt-desc']],
] as const;

function fill(event: ICAL.Component, wanted: EventDetails, user: User, found?: EventDetails): void {
  for (const [field, name, copies] of TEXTS) {
    const text = wanted[field] ?? '';
    if (text === (found?.[field] ?? '')) continue;
    for (const each of [name, ...copies]) event.removeAllProperties(each);
    if (text) event.addPropertyWithValue(name, text);
  }

  for (const person of event.getAllProperties('attendee')) {
    const address = addressOf(person);
    if (address && !wanted.attendees.includes(address)) event.removeProperty(person);
  }
  const invited = wanted.attendees.filter((address) => !found?.attendees.includes(address));
  for (const address of invited) {
    const answer = isUser(address, user) ? { partstat: 'ACCEPTED' } : { partstat: 'NEEDS-ACTION', rsvp: 'TRUE' };
    event.addProperty(new ICAL.Property(['attendee', answer, 'cal-address', `mailto:${address}`]));
  }
  // An event with no organizer invites nobody. All the parts of a series must have the same one.
  const parts = invited.length > 0 ? event.parent.getAllSubcomponents('vevent') : [];
  const organizer =
    parts.map((each) => each.getFirstPropertyValue('organizer')).find(Boolean) ??
    (user.address && `mailto:${user.address}`);
  for (const each of parts)
    if (organizer && !each.hasProperty('organizer')) each.addPropertyWithValue('organizer', organizer);
}

/** Raises the sequence number, by which other calendar clients know that this copy is newer. */
function revise(event: ICAL.Component): void {
  event.updatePropertyWithValue('sequence', Number(event.getFirstPropertyValue('sequence')) + 1);
  for (const name of ['dtstamp', 'last-modified']) setTime(event, name, inUtc(Date.now()));
  // What became of earlier mail must not pass for what becomes of this write's.
  for (const person of event.getAllProperties('attendee')) person.removeParameter('schedule-status');
}
