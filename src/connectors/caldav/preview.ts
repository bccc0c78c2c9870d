import type ICAL from 'ical.js';
import { digest } from '../../../events/chain.ts';
import { clip } from '../../domains/bounds.ts';
import type { CalendarWrite } from '../../domains/calendar-edit.ts';
import { calendarPreview } from '../../domains/calendar-preview.ts';
import type { Preview } from '../../guard/tool.ts';
import type { Account } from './edits.ts';
import { addressOf, type Occurrence } from './occurrences.ts';

/**
 * What people write into an event, beside the values that a preview shows whole. Replies, alarms, time stamps and the
 * other occurrences of a series are not listed, so a change to those leaves an approval as it is.
 */
const CONTENT = 'uid description attach url conference comment contact categories resources geo'.split(' ');

export function previewOf(
  write: CalendarWrite,
  found: Occurrence | undefined,
  { zone, organizer: user }: Account,
): Preview {
  const notified = (attendees: string[]) => whoIsNotified(write, attendees, found?.event, user);
  const preview = calendarPreview(write, { found, details: found && detailsOf(found), zone, notified });
  return found ? { ...preview, version: versionOf(found.event) } : preview;
}

function detailsOf({ event, slot }: Occurrence) {
  const text = (name: string) => String(event.getFirstPropertyValue(name) ?? '');
  const [organizer, others] = [organizerOf(event), attendeesWithoutAddress(event)];
  return {
    ...(others.length > 0 && { otherAttendees: others }),
    ...(organizer && { organizer }),
    ...(slot && { series: 'Only this occurrence changes' }),
    ...(text('location') && { location: text('location') }),
    ...(text('description') && { description: clip(text('description'), 1_000) }),
  };
}

function versionOf(event: ICAL.Component): string {
  const values = (name: string) => event.getAllProperties(name).flatMap((property) => property.getValues().map(String));
  return digest(JSON.stringify(CONTENT.map((name) => values(name).sort())));
}

/** Who is sent mail by a server that does scheduling, as RFC 6638 has it. `user` is unknown unless it is configured. */
function whoIsNotified(
  { action }: CalendarWrite,
  attendees: string[],
  event?: ICAL.Component,
  user?: string,
): string[] {
  const people = event?.getAllProperties('attendee') ?? [];
  const isListed = (address?: string) => people.some((person) => nameOf(person) === address);
  // An event with no organizer sends nothing. The user becomes its organizer when a write adds an attendee.
  const organizer = (event && organizerOf(event)) ?? (attendees.every(isListed) ? undefined : user);
  if (!organizer) return [];
  // The user is a guest. A change stays in their own copy, and a cancellation declines the invitation.
  if (user && user !== organizer && isListed(user)) return action === 'cancel' ? [organizer] : [];

  const unmailed = people.filter((person) => /^(CLIENT|NONE)$/i.test(person.getFirstParameter('schedule-agent')));
  // Unless the organizer is known to be the user, it may be either side that is told.
  const everyone = new Set([...attendees, ...people.map(nameOf), organizer]);
  return [...everyone].filter((each) => each !== user && !unmailed.map(nameOf).includes(each)).sort();
}

/** Some servers name a person by an id of their own, with or without an address beside it. */
const nameOf = (person: ICAL.Property): string =>
  addressOf(person) ?? person.getFirstParameter('email')?.toLowerCase() ?? String(person.getFirstValue());

const organizerOf = (event: ICAL.Component): string | undefined => event.getAllProperties('organizer').map(nameOf)[0];

/** `calendar_list` does not show these, and no update removes them. */
const attendeesWithoutAddress = (event: ICAL.Component): string[] =>
  event
    .getAllProperties('attendee')
    .filter((person) => !addressOf(person))
    .map(nameOf)
    .sort();
