import type { JsonObject } from '../../events/json.ts';
import type { Preview } from '../guard/tool.ts';
import { clip } from './bounds.ts';
import {
  afterUpdate,
  type CalendarEntry,
  type CalendarWrite,
  type EventDetails,
  optionalDetails,
} from './calendar-edit.ts';
import { removalsInWords } from './calendar-removals.ts';
import { reachOf } from './calendar-series.ts';
import { localInterval } from './time.ts';

type Circumstances = {
  /**
   * The event as the calendar has it. For a create, it is the very same event if that is booked already, so that the
   * guard can tell when an earlier booking has gone.
   */
  found: EventDetails | undefined;
  /** What else the approver should know of `found`, such as its organizer. No write changes it. */
  details?: JsonObject;
  /** The meetings that an update or a cancellation takes from a series. */
  removed?: CalendarEntry[];
  zone: string;
};

const VERBS = { create: 'Book', update: 'Change', cancel: 'Cancel' };

/**
 * The old and new values of a calendar write. They come from the calendar, and titles and attendees are whole.
 * `notifies` is everyone who attends before or after it. The caller narrows that to those who are sent mail.
 */
export function calendarPreview(
  { action, wanted }: CalendarWrite,
  { found, details, removed = [], zone }: Circumstances,
): Preview {
  const after = action === 'create' ? wanted : action === 'update' && found ? afterUpdate(found, wanted) : undefined;
  const record = (event?: EventDetails, more?: JsonObject) =>
    event
      ? {
          title: event.title,
          ...localInterval(event, zone),
          attendees: [...event.attendees],
          ...optionalDetails(event),
          ...details,
          ...more,
        }
      : null;
  const removes: JsonObject = removed.length > 0 ? { removes: removalsInWords(removed, zone) } : {};
  return {
    title: `${VERBS[action]} "${clip((found ?? wanted).title)}"`,
    before: record(found, after ? {} : removes),
    after: record(after, removes),
    notifies: [...new Set([found, after].flatMap((event) => event?.attendees ?? []))].sort(),
  };
}

/**
 * The old and new answer to an invitation. `found` is undefined if there is no such invitation. If it is a series,
 * `changed` are its changed occurrences, whose own answers are replaced too.
 */
export function responsePreview(
  found: CalendarEntry | undefined,
  response: string,
  zone: string,
  changed: CalendarEntry[] = [],
): Preview {
  if (!found?.organizer) return { title: 'Answer an invitation that does not exist', before: null, after: null };
  const { title, organizer } = found;
  const event = { title, ...localInterval(found, zone), organizer, ...optionalDetails(found), ...reachOf(found) };
  const otherAnswers = changed
    .filter((each) => each.response && each.response !== (found.response ?? 'none'))
    .map((each) => `${localInterval(each, zone).start}: ${each.response}`)
    .sort();
  return {
    title: `Mark "${clip(title)}" as ${response}`,
    before: { ...event, response: found.response ?? 'none', ...(otherAnswers.length > 0 && { otherAnswers }) },
    after: { ...event, response },
    notifies: [organizer],
  };
}
