import type ICAL from 'ical.js';
import { clip, clipList } from '../../domains/bounds.ts';
import { attendeesOnlyIn, keptNote, optionalDetails } from '../../domains/calendar-edit.ts';
import { summary } from '../../domains/calendar-results.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { spanOf } from '../../domains/calendar-times.ts';
import { localInterval, sameInterval } from '../../domains/time.ts';
import { inWords } from './agenda.ts';
import type { Connection } from './connection.ts';
import { deliveryNote, type Notices } from './notices.ts';
import { hasAnswer, mainEventIn, type Occurrence, occurrences, resourceOf } from './occurrences.ts';
import { isUser, type User } from './people.ts';
import { isForWholeSeries, locate, type Write } from './situation.ts';
import { fileDigestOf, isAsWritten, writeKeyOf } from './write-mark.ts';

/** An attempt has landed, or may have, and yet the calendar is not as it was approved. The outcome stays unknown. */
export class UserMustCheckError extends Error {
  constructor(problem: string) {
    super(`${problem} The user must check it.`);
  }
}

/** What this process sent for a write. `etag` is the one that the server answered with. */
export type Attempt = { file?: ICAL.Component; notices: Notices; etag?: string };

/** A new event is named after its idempotency key, so that a second attempt cannot make a second event. */
export const idOf = ({ action, wanted }: Write, key: string): string =>
  action === 'create' ? `${key}.ics` : wanted.id;

export function hasLanded({ action, wanted }: Write, key: string, target: Occurrence | undefined, user: User): boolean {
  if (action === 'cancel') return !target;
  // A guest may not mark the organizer's event, so an answer is known by itself.
  if (action === 'respond') return !!target && hasAnswer(target, wanted.response, user);
  if (!target || (action === 'update' && writeKeyOf(target.event) !== key)) return false;
  if (isAsWritten(target.event, user)) return true;
  const attendees = clip(target.attendees.join(', ')) || 'nobody';
  throw new UserMustCheckError(
    `The event was written, but differs from what was approved: it is ${inWords(target, user.zone)}, with ${attendees}.`,
  );
}

/** The write's result, if the server holds what was approved. */
export async function readBack(write: Write, key: string, connection: Connection, attempt?: Attempt) {
  const { watch, user } = connection;
  const id = idOf(write, key);
  const name = resourceOf(id);
  const { resource, target, root } = await locate(id, isForWholeSeries(write), connection);
  if (!hasLanded(write, key, target, user)) return undefined;

  // A server that schedules changes the file as it stores it, and so answers with no ETag. The fetched one is trusted
  // only if nobody else has changed the rest of the series meanwhile.
  const isSingle = target && target.repeat === undefined && !target.series;
  const isAsSent = root && attempt?.file && fileDigestOf(root, user) === fileDigestOf(attempt.file, user);
  if (!resource && (name === id || (attempt && !attempt.file))) watch.noteDeleted(name);
  else if (resource && (attempt?.etag || isSingle || isAsSent)) watch.noteWritten(name, attempt?.etag ?? resource.etag);

  const named = write.action === 'respond' ? [target?.organizer ?? []].flat() : (target ?? write.wanted).attendees;
  const notices = attempt?.notices ?? { concerned: named.filter((each) => !isUser(each, user)) };
  const delivery = deliveryNote(notices, target?.event ?? (root && mainEventIn(root)), user);
  if (!target) return { id, status: 'cancelled', ...delivery };
  if (write.action === 'respond') return { ...summary(target, user.zone), status: write.wanted.response, ...delivery };

  const { wanted } = write;
  const kept = write.action === 'update' ? attendeesOnlyIn(target, wanted) : [];
  watch.noteShown(id, [...wanted.attendees, ...clipList(kept)]);
  if (write.action === 'create') {
    const times = localInterval(wanted, user.zone);
    return { id, status: 'booked', ...times, ...optionalDetails({ repeat: wanted.repeat }), ...delivery };
  }
  // The ids of a series' occurrences change with its time of day.
  const siblings =
    isSeries(target) && id !== name
      ? occurrences({ name, root: target.event.parent }, spanOf(wanted, user.zone), user)
      : [];
  const newId = siblings.find((each) => sameInterval(each, wanted))?.id ?? id;
  const times = localInterval(isSeries(target) ? wanted : target, user.zone);
  return { id: newId, status: 'updated', ...times, ...keptNote(kept), ...delivery };
}
