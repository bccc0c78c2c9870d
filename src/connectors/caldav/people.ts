import type ICAL from 'ical.js';

/** The user of the account, and what the server does on their behalf. */
export type User = {
  zone: string;
  username: string;
  /** The mail address under which they organize meetings, if one is known. */
  address?: string;
  /** Every name under which the server knows them. It sends invitations and answers only for these. */
  namesOnServer: string[];
  /** Whether the server sends invitations and answers at all (RFC 6638). */
  serverSchedules: boolean;
};

export const mailAddressIn = (uri: string): string | undefined => /^mailto:(.{1,320})$/i.exec(uri)?.[1]?.toLowerCase();

export const addressOf = (person: ICAL.Property): string | undefined => mailAddressIn(String(person.getFirstValue()));

/** Some servers name a person by an id of their own, with or without an address beside it. */
export const nameOf = (person: ICAL.Property): string =>
  addressOf(person) ??
  (person.getFirstParameter('email')?.toLowerCase() ?? String(person.getFirstValue())).slice(0, 320);

export const organizerOf = (event: ICAL.Component): string | undefined =>
  event.getAllProperties('organizer').map(nameOf)[0];

export const isUser = (name: string, user: User): boolean => name === user.address || user.namesOnServer.includes(name);

/** The lines of an event that name the user as an attendee. */
export const usersLines = (event: ICAL.Component, user: User): ICAL.Property[] =>
  event.getAllProperties('attendee').filter((person) => isUser(nameOf(person), user));

/** The answer on an attendee's line, as `calendar_list` spells it. Whoever sends a delegate does not come. */
export function responseOn(person: ICAL.Property): string {
  const status = String(person.getFirstParameter('partstat')).toLowerCase().replace('delegated', 'declined');
  return ['accepted', 'declined', 'tentative'].includes(status) ? status : 'none';
}
