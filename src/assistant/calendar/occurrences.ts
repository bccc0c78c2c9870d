import { msOf } from '../../../events/time.ts';
import { isAttending } from '../../domains/calendar-edit.ts';
import { MOST_DAYS } from '../../domains/calendar-series.ts';
import { addDays, spanOf, timesAt } from '../../domains/calendar-times.ts';
import { wallStarts, wallTimeOf } from '../../domains/repeat.ts';
import { DAY_MS, type Interval, overlaps } from '../../domains/time.ts';
import type { AssistantState, CalendarEvent } from '../state.ts';

// A series is one entry of the state. Each occurrence is an event whose `series` is that entry's id. One that was
// changed has an entry of its own, under the same id as before.

/** As `e4/20270309`. A rule gives at most one occurrence a day. */
export const occurrenceId = (series: string, date: string): string => `${series}/${date.replaceAll('-', '')}`;

/** The day that the rule gave an occurrence. */
export const dateInId = (id: string): string | undefined => /\/(\d{4})(\d\d)(\d\d)$/.exec(id)?.slice(1).join('-');

/** The occurrences of a series that start on these days or between them, and have not been cancelled or changed. */
export function occurrencesOn({ except = [], ...series }: CalendarEvent, first: string, last: string, zone: string) {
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

/** The occurrences of a series that were changed or answered one by one, and are not cancelled. */
export const changedIn = (calendar: readonly CalendarEvent[], { id }: CalendarEvent): CalendarEvent[] =>
  calendar.filter((each) => each.series === id && !each.cancelled);

export const isInvitation = ({ organizer }: CalendarEvent, { owner }: Pick<AssistantState, 'owner'>): boolean =>
  organizer !== undefined && organizer !== owner;

export const isBusy = (event: CalendarEvent, state: Pick<AssistantState, 'owner'>): boolean =>
  !event.free && (!isInvitation(event, state) || isAttending(event.response));
