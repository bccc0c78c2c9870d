import { addresses } from '../guard/addresses.ts';
import { clip, clipList, LIST_LIMIT } from './bounds.ts';
import { type Interval, sameInterval } from './time.ts';

// What a calendar write does to an event. The simulation and CalDAV both follow this, in the preview and in the write.

export type EventDetails = Interval & {
  title: string;
  attendees: string[];
  location?: string;
  notes?: string;
  repeat?: string;
};
type KnownEvent = EventDetails & { id: string; wholeSeries?: boolean };

/** An event, a series or an occurrence in a calendar. An occurrence has the id of its series in `series`. */
export type CalendarEntry = EventDetails & { id: string; series?: string; organizer?: string; response?: string };

/** An invitation takes up time only once it is accepted, if only tentatively. */
export const isAttending = (response?: string): boolean => response === 'accepted' || response === 'tentative';

export type CalendarWrite =
  { action: 'create'; wanted: EventDetails } | { action: 'update' | 'cancel'; wanted: KnownEvent };

export const creation = (wanted: EventDetails): CalendarWrite => ({ action: 'create', wanted });
export const update = (wanted: KnownEvent): CalendarWrite => ({ action: 'update', wanted });
export const cancellation = (wanted: KnownEvent): CalendarWrite => ({ action: 'cancel', wanted });

/** `calendar_list` shortens a long title, so the model may send the shortened one back. */
export const sameTitle = (found: EventDetails, { title }: EventDetails): boolean =>
  title === found.title || title === clip(found.title);

export const sameTitleAndTime = (found: EventDetails, named: EventDetails): boolean =>
  sameTitle(found, named) && sameInterval(found, named);

export const attendeesOnlyIn = (event: EventDetails, other: EventDetails): string[] =>
  event.attendees.filter((address) => !other.attendees.includes(address));

const addressList = addresses();

/**
 * The event as an update leaves it. What the model could not have sent back stays: the end of a shortened title, the
 * attendees that `calendar_list` left out, and those whose address no call can spell. So does an optional field that
 * the call leaves out.
 */
export function afterUpdate(found: EventDetails, wanted: EventDetails): EventDetails {
  const kept = attendeesOnlyIn(found, wanted).filter(
    (address) => found.attendees.indexOf(address) >= LIST_LIMIT || addressList.safeParse(address).data?.[0] !== address,
  );
  // The order is that of a call's canonical arguments, and so of the patches in recorded episodes.
  return {
    attendees: [...wanted.attendees, ...kept].sort(),
    end: wanted.end,
    start: wanted.start,
    title: sameTitle(found, wanted) ? found.title : wanted.title,
    ...optionalDetails({
      location: textAfter(found.location, wanted.location),
      notes: textAfter(found.notes, wanted.notes),
      repeat: wanted.repeat ?? found.repeat,
    }),
  };
}

/** `calendar_list` shows this many characters of a location or of notes. */
export const NOTES_LIMIT = 400;

const textAfter = (found = '', wanted = found) => (wanted === clip(found, NOTES_LIMIT) ? found : wanted);

/** Those of the optional fields that hold something. */
export const optionalDetails = ({ location, notes, repeat }: Partial<EventDetails>) => ({
  ...(location && { location }),
  ...(notes && { notes }),
  ...(repeat && { repeat }),
});

/** The part of an update's result that tells the model who stayed although the call did not name them. */
export const keptNote = (kept: string[]): { keptAttendees?: string[] } =>
  kept.length > 0 ? { keptAttendees: clipList(kept) } : {};
