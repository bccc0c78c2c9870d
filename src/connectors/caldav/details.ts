import type ICAL from 'ical.js';
import { memoOf } from '../../../events/memo.ts';
import { addressOf, isUser, organizerOf, responseOn, type User, usersLines } from './people.ts';

const textOf = (event: ICAL.Component, name: string): string => String(event.getFirstPropertyValue(name) ?? '');

const hasValue = (event: ICAL.Component, name: string, value: string): boolean =>
  textOf(event, name).toUpperCase() === value;

/** What an event says, apart from its times. It is worked out once for all the occurrences of a series. */
export const detailsFor = memoOf((user: User) => memoOf((event: ICAL.Component) => detailsOf(event, user)));

export function detailsOf(event: ICAL.Component, user: User) {
  const title = textOf(event, 'summary');
  const attendees = event.getAllProperties('attendee').flatMap((person) => addressOf(person) ?? []);
  const organizer = organizerOf(event);
  const isInvitation = !!organizer && !!user.address && !isUser(organizer, user);
  return {
    title: title.trim() ? title : '(no title)',
    attendees: [...new Set(attendees)].sort(),
    location: textOf(event, 'location'),
    notes: textOf(event, 'description'),
    organizer,
    /** Someone else organizes it. That cannot be told without the user's address. */
    isInvitation,
    /** Undefined for an invitation that does not name the user, such as one that came through a mailing list. */
    response: isInvitation ? usersLines(event, user).map(responseOn)[0] : undefined,
    isTransparent: hasValue(event, 'transp', 'TRANSPARENT'),
    isCancelled: hasValue(event, 'status', 'CANCELLED'),
  };
}

const LINK_PROPERTIES = ['conference', 'x-google-conference', 'x-microsoft-skypeteamsmeetingurl'];
const MEETING_SITE =
  /^https:\/\/([\w-]+\.)*(zoom\.(us|com)|meet\.google\.com|teams\.(microsoft|live)\.com|webex\.com|meet\.jit\.si|whereby\.com)\/./i;

/** Punctuation at the end of a link belongs to the sentence around it. */
const linksInText = (text: string): string[] =>
  (text.match(/https?:\/\/[^\s<>"]+/gi) ?? [])
    .filter(({ length }) => length <= 2000)
    .map((link) => link.replace(/['.,;:!?)\]]{1,5}$/, ''));

/** The link by which a meeting is joined. It is often deep in the notes, of which a list shows only the beginning. */
export function linkOf(event: ICAL.Component): string | undefined {
  const linksIn = (name: string) =>
    event.getAllProperties(name).flatMap((property) => linksInText(String(property.getFirstValue())));
  const elsewhere = ['location', 'url', 'description'].flatMap(linksIn);
  return LINK_PROPERTIES.flatMap(linksIn)[0] ?? elsewhere.find((link) => MEETING_SITE.test(link)) ?? linksIn('url')[0];
}
