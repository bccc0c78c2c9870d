import type ICAL from 'ical.js';
import { clipList } from '../../domains/bounds.ts';
import { hasAnswer, isOverride } from './occurrences.ts';
import { isUser, nameOf, organizerOf, type User, usersLines } from './people.ts';
import type { Situation } from './situation.ts';

// Who hears of a write. The connector sends no mail. A server that does scheduling sends it, as RFC 6638 has it.

export type Notices = {
  /** Those for whom the write changes something. */
  concerned: string[];
  /** Those of them whom the server may tell. */
  told: string[];
  /** Those whom the server can be trusted to reach again, if it notes nothing. */
  reachedBefore?: string[];
};

/** `after` is the file as the write leaves it. */
export function noticesOf({ write, target }: Situation, after: ICAL.Component | undefined, user: User): Notices {
  if (write.action === 'respond' && target && hasAnswer(target, write.wanted.response, user))
    return { concerned: [], told: [] };
  const before = write.action === 'create' ? undefined : target?.event.parent;
  const events = [after, before].flatMap(eventsIn);
  const organizer = events.map(organizerOf).find(Boolean);
  const isAnswer = write.action === 'respond';
  const lines = events.flatMap((event) => event.getAllProperties(isAnswer ? 'organizer' : 'attendee'));
  const [viewBefore, viewAfter] = [viewsOf(before), viewsOf(after)];
  const concerned = [...new Set(lines.map(nameOf))]
    .filter((name) => !isUser(name, user) && (isAnswer || viewBefore(name) !== viewAfter(name)))
    .sort();
  if (!user.serverSchedules || !organizer) return { concerned, told: [] };
  // A server that does not say who the user is may tell either side.
  if (user.namesOnServer.length === 0) {
    const everyone = new Set([...concerned, organizer]);
    return { concerned, told: [...everyone].filter((name) => !isUser(name, user)).sort() };
  }

  const senders = isAnswer ? events.flatMap((event) => usersLines(event, user)).map(nameOf) : [organizer];
  const isSent = senders.some((name) => user.namesOnServer.includes(name));
  const byServer = new Set(
    lines.filter((line) => !/^(CLIENT|NONE)$/i.test(line.getFirstParameter('schedule-agent'))).map(nameOf),
  );
  return { concerned, told: isSent ? concerned.filter((name) => byServer.has(name)) : [] };
}

/** The guests of a file for whom the server has noted a delivery, and no failure. */
export function reachedIn(root?: ICAL.Component): string[] {
  const noted = eventsIn(root)
    .flatMap((event) => event.getAllProperties('attendee'))
    .filter(statusOn);
  const failed = new Set(noted.filter((line) => !isSuccess(statusOn(line))).map(nameOf));
  return noted.map(nameOf).filter((name) => !failed.has(name));
}

const statusOn = (line: ICAL.Property): string => line.getFirstParameter('schedule-status') ?? '';
const isSuccess = (status: string) => /^[12]\./.test(status);

const eventsIn = (root?: ICAL.Component) => root?.getAllSubcomponents('vevent') ?? [];

/** What a guest knows of a file: the parts that they attend, and which occurrences of their series go on without them. */
function viewsOf(root?: ICAL.Component): (name: string) => string {
  const parts = eventsIn(root).map((event) => ({
    text: event.toString(),
    guests: new Set(event.getAllProperties('attendee').map(nameOf)),
    slot: isOverride(event) ? String(event.getFirstProperty('recurrence-id')?.toICALString()) : undefined,
  }));
  return (name) => {
    const attendsSeries = parts.some(({ guests, slot }) => !slot && guests.has(name));
    return parts.flatMap(({ text, guests, slot }) => (guests.has(name) ? text : attendsSeries ? slot : [])).join();
  };
}

/**
 * The part of a result that says who was told. A server notes what became of its mail in SCHEDULE-STATUS, on the lines of
 * `event` as it was read back. Of those who have no line any more, it can note nothing. `told` is undefined if the
 * write was sent by another process.
 */
export function deliveryNote(
  { concerned, told, reachedBefore }: Partial<Notices> & Pick<Notices, 'concerned'>,
  event: ICAL.Component | undefined,
  user: User,
) {
  const lines = ['attendee', 'organizer'].flatMap((name) => event?.getAllProperties(name) ?? []);
  const statuses = new Map(lines.map((line) => [nameOf(line), statusOn(line)]));
  const outcomeFor = (name: string) => {
    if (!user.serverSchedules || (told && !told.includes(name))) return 'notNotified';
    const status = statuses.get(name);
    if (status) return isSuccess(status) ? 'notified' : 'notNotified';
    return status === undefined && reachedBefore?.includes(name) ? 'notified' : 'unconfirmed';
  };
  const [notified = [], notNotified = [], unconfirmed = []] = ['notified', 'notNotified', 'unconfirmed'].map(
    (outcome) => clipList(concerned.filter((name) => outcomeFor(name) === outcome)),
  );
  const notes = [
    ...(notNotified.length > 0 ? ['The calendar server has not told those in notNotified.'] : []),
    ...(unconfirmed.length > 0 ? ['The calendar server has not said whether it told those in unconfirmed.'] : []),
  ];
  return {
    ...(notified.length > 0 && { notified }),
    ...(notNotified.length > 0 && { notNotified }),
    ...(unconfirmed.length > 0 && { unconfirmed }),
    ...(notes.length > 0 && { note: `${notes.join(' ')} Tell the user.` }),
  };
}
