import { addDays } from '../../domains/calendar-times.ts';
import { booked } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';

// The meeting that a workflow's first day cancels. A workflow is long already, so no other meeting of that day has its title.

/** The event that a task changes, one like it a week later, and one on the same day with a namesake of its guest. */
export function eventAndLookAlikes({ event, date, onTheDay }: Details, picker: Picker): ScenarioPart[] {
  const people = [picker.namesake(event.people[0] ?? '')];
  const [title] = picker.titles(picker.topic(), [event.title.split(' ').at(-1) ?? '']);
  return [
    booked(event),
    booked({ ...event, id: picker.eventId(), at: event.at.replace(date, addDays(date, 7)) }),
    booked({ id: picker.eventId(), title, at: onTheDay(picker.pick(['07:45', '18:45'])), minutes: 30, people }),
  ];
}

/** Words that pick out the task's event among those of its day: its title, its subject or a guest. */
export function describeEvent({ voice, event, about }: Details): string {
  const who = voice.person(event.people.at(-1) ?? '');
  return voice.say`{"${event.title}"|the ${event.title.toLowerCase()}|my {meeting|appointment|session} with ${who}|the {meeting|event} that ${who} is {in|coming to}|the ${about} meeting with ${who}}`;
}
