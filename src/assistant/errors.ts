import { clip } from '../domains/bounds.ts';
import { DROPS_EARLIER } from '../domains/calendar-removals.ts';
import { mailRefusals, SENT } from '../domains/mail-results.ts';
import { ServiceError } from '../harness/service-error.ts';

// What the simulated services say when they refuse. Like a real service, they say what is wrong and not what to do.

type Summary = { id: string; title: string; start: string; end: string };

export const mailErrors = {
  noMessage: (id: string) =>
    new ServiceError(mailRefusals.noMessage(id), `No message has the id "${clip(id)}". Take an id from mail_search.`),
  noFolder: (name: string) => new ServiceError(mailRefusals.noFolder(name)),
  sentIsReadOnly: () => new ServiceError(mailRefusals.readOnly(SENT)),
};

export const calendarErrors = {
  noEvent: (id: string) =>
    new ServiceError(
      `404 Not Found: event "${clip(id)}" does not exist`,
      `No booked event has the id "${clip(id)}". Take an id from calendar_list.`,
    ),
  overlap: ({ title, start, end }: Summary) =>
    new ServiceError(
      '409 Conflict: the time overlaps another event',
      `That time overlaps "${title}", ${start} to ${end}. Check calendar_list for a free time.`,
    ),
  otherDetails: ({ id, title, start, end }: Summary) =>
    new ServiceError(
      `412 Precondition Failed: the title or time does not match event "${id}"`,
      `Event ${id} is "${title}", ${start} to ${end}. Give its details as listed.`,
    ),
  notOrganizer: () => new ServiceError('403 Forbidden: only the organizer can change or cancel this event'),
  notInvited: () => new ServiceError('400 Bad Request: the user is the organizer of this event, not an invitee'),
  ruleOfOccurrence: () => new ServiceError('400 Bad Request: repeat cannot be changed for a single occurrence'),
  seriesNeedsRule: () => new ServiceError('400 Bad Request: repeat is required to move a series to other days'),
  dropsEarlier: () => new ServiceError(`400 Bad Request: ${DROPS_EARLIER}`),
  startOffRule: () => new ServiceError('400 Bad Request: start is not an occurrence of repeat'),
};
