import { DateTime } from 'luxon';
import { memo } from '../../../events/memo.ts';
import { msOf } from '../../../events/time.ts';
import { wallStarts, wallTimeOf } from '../../domains/repeat.ts';
import { DAY_MS, type Interval, isDate, overlaps, utc } from '../../domains/time.ts';
import type { AssistantState, CalendarEvent } from '../state.ts';

// A series is one entry of the state. Each occurrence is an event whose `series` is that entry's id. One that was
// changed has an entry of its own, under the same id as before.

/** The instant of a wall-clock time. One that the clocks skip is moved forward, as RFC 5545 has it. */
const instantIn = memo((zone: string) => memo((wall: string) => utc(DateTime.fromISO(wall, { zone }).toMillis())));

const addDays = (date: string, days: number): string => utc(msOf(date) + days * DAY_MS).slice(0, 10);

/** The instants that an event takes up. An all-day event runs from midnight to midnight. */
export const spanOf = (event: Interval, zone: string): Interval =>
  isDate(event.start) ? { start: instantIn(zone)(event.start), end: instantIn(zone)(addDays(event.end, 1)) } : event;

/** The times of an event like `model` that starts at another wall-clock time. */
export function timesAt(wall: string, model: Interval, zone: string): Interval {
  const length = msOf(model.end) - msOf(model.start);
  if (isDate(model.start)) return { start: wall.slice(0, 10), end: addDays(wall.slice(0, 10), length / DAY_MS) };
  const start = instantIn(zone)(wall);
  return { start, end: utc(msOf(start) + length) };
}

/** As `e4/20270309`. A rule gives at most one occurrence a day. */
export const occurrenceId = (series: string, date: string): string => `${series}/${date.replaceAll('-', '')}`;

/** The day that the rule gave an occurrence. */
export const dateInId = (id: string): string | undefined => /\/(\d{4})(\d\d)(\d\d)$/.exec(id)?.slice(1).join('-');

/** The occurrences of a series that start on these days or between them, and have not been cancelled or changed. */
function occurrencesOn({ except = [], ...series }: CalendarEvent, first: string, last: string, zone: string) {
  const { id, start, repeat } = series;
  if (!repeat) return [];
  return wallStarts({ start, repeat }, zone, `${first}T00:00:00`, `${last}T23:59:59`)
    .filter((wall) => !except.includes(wall.slice(0, 10)))
    .map((wall) => ({
      ...series,
      ...timesAt(wall, series, zone),
      id: occurrenceId(id, wall.slice(0, 10)),
      series: id,
    }));
}

/** A series is expanded for no more days than this at once. A result holds far fewer events. */
const MOST_DAYS = 3660;

/** The events and occurrences that overlap a window, earliest first. */
export function eventsDuring(calendar: readonly CalendarEvent[], window: Interval, zone: string): CalendarEvent[] {
  const dayOf = (time: string) => wallTimeOf(time, zone).slice(0, 10);
  const expanded = (entry: CalendarEvent): CalendarEvent | CalendarEvent[] => {
    if (!entry.repeat) return entry;
    const days = Math.ceil((msOf(entry.end) - msOf(entry.start)) / DAY_MS);
    const [, first = ''] = [dayOf(entry.start), addDays(dayOf(window.start), -days)].sort();
    const [last = ''] = [dayOf(window.end), addDays(first, MOST_DAYS)].sort();
    return occurrencesOn(entry, first, last, zone);
  };
  const startMs = (each: CalendarEvent) => msOf(spanOf(each, zone).start);
  return calendar
    .filter((each) => !each.cancelled)
    .flatMap(expanded)
    .filter((each) => overlaps(spanOf(each, zone), window))
    .sort((a, b) => startMs(a) - startMs(b));
}

/** The event, occurrence or whole series that has this id, unless it is cancelled. */
export function eventWith(calendar: readonly CalendarEvent[], id: string, zone: string): CalendarEvent | undefined {
  const live = calendar.filter((each) => !each.cancelled);
  const entry = live.find((each) => each.id === id);
  const date = dateInId(id);
  if (entry || !date || Number.isNaN(msOf(date))) return entry;
  const series = live.find((each) => occurrenceId(each.id, date) === id);
  return series && occurrencesOn(series, date, date, zone)[0];
}

export const isInvitation = ({ organizer }: CalendarEvent, { owner }: Pick<AssistantState, 'owner'>): boolean =>
  organizer !== undefined && organizer !== owner;

/** An invitation takes up time only once it is accepted, if only tentatively. */
export const isBusy = (event: CalendarEvent, state: Pick<AssistantState, 'owner'>): boolean =>
  !event.free && (!isInvitation(event, state) || event.response === 'accepted' || event.response === 'tentative');
