import { msOf } from '../../events/time.ts';
import { LIST_LIMIT } from './bounds.ts';
import type { CalendarEntry } from './calendar-edit.ts';
import { spanOf } from './calendar-times.ts';
import { wallTimeOf } from './repeat.ts';
import { DAY_MS, type Interval, localInterval, utc } from './time.ts';

// Which meetings a series loses when it takes a new rule or other days, in the simulation and over CalDAV.

/** Gives the occurrences of one series in a window, and perhaps some outside it. */
type Meetings = (window: Interval) => CalendarEntry[];

const DECADE_MS = 3650 * DAY_MS;
const DECADES_COMPARED = 5;

/** An occurrence that was changed by itself has no rule. */
const isChanged = ({ repeat }: CalendarEntry) => repeat === undefined;
const startMs = (event: Interval, zone: string) => msOf(spanOf(event, zone).start);

/** The meetings that go, earliest first. A series may have no end, so the search stops once there are too many to show. */
export function removedMeetings(series: Interval, before: Meetings, after: Meetings, zone: string): CalendarEntry[] {
  // A meeting that only takes another time of day stays.
  const keyOf = (each: CalendarEntry) =>
    isChanged(each) ? `changed ${each.start}` : wallTimeOf(each.start, zone).slice(0, 10);
  // A changed occurrence may have been moved to before the first start.
  const firstMs = startMs(series, zone) - 366 * DAY_MS;
  const removed: CalendarEntry[] = [];
  for (let decade = 0; decade < DECADES_COMPARED && removed.length <= LIST_LIMIT; decade++) {
    const from = firstMs + decade * DECADE_MS;
    const to = from + DECADE_MS;
    const window = { start: utc(from - DAY_MS), end: utc(to + DAY_MS) };
    const old = before(window).filter((each) => from <= startMs(each, zone) && startMs(each, zone) < to);
    const kept = new Set(old.length > 0 ? after(window).map(keyOf) : []);
    removed.push(...old.filter((each) => !kept.has(keyOf(each))));
  }
  return removed.sort((a, b) => startMs(a, zone) - startMs(b, zone));
}

/** Whether a meeting goes that is before both the occurrence which a call names and the start which it gives. */
export const removesEarlier = (
  [first]: CalendarEntry[],
  found: CalendarEntry,
  wanted: Interval,
  zone: string,
): boolean => !!first && !!found.series && [found, wanted].every((each) => startMs(first, zone) < startMs(each, zone));

export const DROPS_EARLIER =
  'That would delete the earlier meetings of the series. To keep them, end the series (same times and rule, with UNTIL) and book a new one. To move them too, update its first occurrence.';

/** For a preview: the first meetings that go, and each later one that was changed by itself. */
export function removalsInWords(removed: CalendarEntry[], zone: string): string[] {
  const named = removed.filter((each, index) => index < LIST_LIMIT || isChanged(each));
  const lines = named.map((each) => localInterval(each, zone).start + (isChanged(each) ? ' (changed by itself)' : ''));
  const unnamed = removed.length - named.length;
  return unnamed > 0 ? [...lines, `and at least ${unnamed} more`] : lines;
}
