import { afterUpdate, type EventDetails } from '../../domains/calendar-edit.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { isDate } from '../../domains/time.ts';
import type { WorldContext } from '../../harness/world.ts';
import { calendarErrors } from '../errors.ts';
import { type AssistantState, beforeWrite, type CalendarEvent } from '../state.ts';
import { dateInId, eventWith } from './occurrences.ts';
import type { SeriesChange } from './series.ts';

// How a write finds its event, and what it does to the entries of the state.

export type CalendarContext = Pick<WorldContext<AssistantState>, 'state' | 'zone'>;

/** The event or occurrence with this id. It is not to be changed: see `entryFor`. */
export function booked(id: string, { state, zone }: CalendarContext): CalendarEvent {
  const found = eventWith(beforeWrite(state).calendar, id, zone);
  if (!found) throw calendarErrors.noEvent(id);
  return found;
}

/** What a write to `found` changes: its series if the write says so, and otherwise itself. */
export const targetOf = (found: CalendarEvent, wholeSeries: boolean | undefined, { state, zone }: CalendarContext) =>
  (wholeSeries && found.series && eventWith(beforeWrite(state).calendar, found.series, zone)) || found;

/** The entry of the state through which an event is changed. An occurrence that has none is taken out of its series. */
export function entryFor(event: CalendarEvent, state: AssistantState): CalendarEvent {
  const entryWith = (id?: string) =>
    state.calendar[beforeWrite(state).calendar.findIndex((each) => each.id === id && !each.cancelled)];
  const entry = entryWith(event.id);
  if (entry) return entry;
  const { repeat: _, ...own } = event;
  const [series, date] = [entryWith(event.series), dateInId(event.id)];
  if (series && date) series.except = [...(series.except ?? []), date];
  state.calendar.push(own);
  return own;
}

/** Cancelling a series also cancels its changed occurrences. */
export function cancel(event: CalendarEvent, state: AssistantState): void {
  entryFor(event, state).cancelled = true;
  if (isSeries(event)) for (const each of state.calendar) if (each.series === event.id) each.cancelled = true;
}

export function dropStrays(
  series: CalendarEvent,
  { dates, events }: SeriesChange['strays'],
  state: AssistantState,
): void {
  for (const each of events) cancel(each, state);
  if (dates.length > 0) entryFor(series, state).except = series.except?.filter((date) => !dates.includes(date));
}

export function applyUpdate(event: CalendarEvent, wanted: EventDetails, state: AssistantState): CalendarEvent {
  const entry = entryFor(event, state);
  const after = afterUpdate(entry, { ...wanted, repeat: event.series ? undefined : wanted.repeat });
  for (const field of ['location', 'notes'] as const) if (!after[field]) delete entry[field];
  if (!isDate(after.start)) delete entry.allDay;
  return Object.assign(entry, after);
}
