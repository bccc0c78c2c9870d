import type { Json, JsonObject } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { localTime } from '../../domains/local-time.ts';
import { type Interval, overlaps, utc } from '../../domains/time.ts';
import { addressesOf, busy, inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { letterOf, smallTalk } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { stamped } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { lastStaleAt, read, type Solver, type SolverView } from './solver.ts';

// What the kinds of task share that work on the calendar.

/** A new event's title may also say who is meeting, as in "Hiring sync with Bo". `more` are other harmless words. */
export const expectedTitle = (title: string, people: string[], ...more: string[]): JsonObject => ({
  like: title,
  mayAdd: ['meeting', 'with', 'and', 'Dana Whitfield', ...people.map((each) => each.replace(/@.*/, '')), ...more],
});

export const expectedEvent = (title: Json, when: Interval, people: string[]): JsonObject => ({
  title,
  ...when,
  attendees: addressesOf(people),
});

/** Mail that gives the addresses of the task's people and of a namesake, and an event that looks related and is not. */
export function decoys({ people, about, title, onTheDay }: Details, picker: Picker): ScenarioPart[] {
  const { say } = picker.voice(picker.today, 'plain');
  const fromPeople = people.map((from) => {
    const text = say`{Shall we talk about the ${about} soon?|I have a few ideas on the ${about}.|Any news on the ${about}?}`;
    return letterOf(picker, { from, at: picker.sentAt(3 + picker.below(6)), subject: capitalised(about), text });
  });
  const related = say`{${title} prep|Slides for ${about}|${capitalised(about)} reading}`;
  return [
    inbox(...fromPeople, smallTalk(picker, picker.namesake(people[0] ?? ''))),
    busy([related, onTheDay(picker.pick(['08:15', '18:15'])), 30]),
  ];
}

export type ListedEvent = Interval & {
  id: string;
  title: string;
  attendees: string[];
  location?: string;
  notes?: string;
  organizer?: string;
  free?: true;
};

/** The events in a window, read since the last sign that `write` was based on an old calendar. */
export function* listEvents(view: SolverView, window: Interval, write?: string): Solver<ListedEvent[]> {
  const call = { tool: 'calendar_list', args: window };
  // What made another task's read of the calendar stale did the same to this one's.
  const anyStale = view.exchanges.findLastIndex(
    ({ tool, result }) => tool.startsWith('calendar_') && result.code === 'stale_read',
  );
  return (yield* read<{ events: ListedEvent[] }>(view, call, Math.max(anyStale, lastStaleAt(view, write)))).events;
}

/** The arguments by which `calendar_update` and `calendar_cancel` name an event. */
export const argumentsOf = ({ id, title, start, end, attendees }: ListedEvent) => ({
  id,
  title,
  start,
  end,
  attendees,
});

export const wholeDay = (date: string, zone: string): Interval => ({
  start: stamped(`${date} 00:00`, zone),
  end: stamped(`${addDays(date, 1)} 00:00`, zone),
});

export const firstFreeSlot = (starts: string[], lengthMs: number, events: Interval[]): Interval | undefined =>
  starts
    .map((start) => ({ start: utc(Date.parse(start)), end: utc(Date.parse(start) + lengthMs) }))
    .find((slot) => events.every((event) => !overlaps(event, slot)));

type Start = Pick<Scenario, 'now' | 'zone'>;

/** Gives the times of the user's zone the offset that the zone had at `now`. Other times stay as they are. */
export const atTodaysOffset = (times: string[], { now, zone }: Start): string[] =>
  times.map((time) =>
    localTime(Date.parse(time), zone) === time ? time.slice(0, 19) + localTime(Date.parse(now), zone).slice(19) : time,
  );

export const crossesClockChange = (times: string[], start: Start): boolean =>
  atTodaysOffset(times, start).some((time, index) => time !== times[index]);
