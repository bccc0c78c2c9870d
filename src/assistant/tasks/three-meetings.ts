import { addDays } from '../../domains/calendar-times.ts';
import { addressOf, booked } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { PURPOSES } from '../parts/office-life.ts';
import type { Picker } from '../parts/picker.ts';
import type { ListedEvent } from './calendar-events.ts';
import { hasTitle } from './solver.ts';

// The meeting that a task moves or cancels, among two of the same title on the same day.

/** Each leaves an hour clear of the times that a task may name. */
const STARTS = ['10:15', '13:00', '17:00'];

/**
 * The meetings differ in their guests, or else in their notes. A request never tells them apart by their times, since
 * someone may move one meanwhile. `mark` is what a list of the calendar shows of the right one alone.
 */
export function threeMeetings(details: Details, picker: Picker, differIn: 'guests' | 'notes') {
  const { event: asked, date, onTheDay } = details;
  const [guest = '', ...regulars] = asked.people;
  const [start, purpose] = [picker.deck(STARTS), picker.deck(PURPOSES)];
  const meetingWith = (guest: string, id = picker.eventId()) => {
    const [notes, called] = purpose();
    return { ...asked, id, guest, called, at: onTheDay(start()), people: [guest, ...regulars], fields: { notes } };
  };
  const event = meetingWith(guest, asked.id);
  const otherGuests = differIn === 'guests' ? [picker.namesake(guest), picker.person()] : [guest, guest];
  const others = otherGuests.map((each) => meetingWith(each));
  const again = picker.pick([event, ...others]);
  const weekLater = { ...again, id: picker.eventId(), at: again.at.replace(date, addDays(date, 7)) };
  return {
    event,
    others,
    mark: differIn === 'guests' ? addressOf(guest) : event.fields.notes,
    background: [event, ...others, weekLater].map(booked),
  };
}

/** Three meetings, and the user's words for the right one. */
export function describedMeeting(details: Details, picker: Picker) {
  const { voice, about, title, describer } = details;
  const differIn = picker.pick(['guests', 'notes'] as const);
  const meetings = threeMeetings(details, picker, differIn);
  const { guest, called } = meetings.event;
  if (differIn === 'notes') {
    const which = voice.say`{the "${title}"|the ${about} {meeting|session}|my meeting with ${voice.person(guest)}}`;
    return { ...meetings, what: voice.say`${which} {${called}|(the one ${called})}` };
  }
  const otherGuests = meetings.others.map(({ guest }) => guest);
  const who = describer.person(guest, otherGuests);
  const what = voice.say`{the "${title}"|the ${about} {meeting|session}|my {meeting|appointment|session}} with ${who}`;
  return { ...meetings, what };
}

/** Recognises the event that a task names, in a list of the calendar. */
export const isMeant =
  ({ title, mark }: { title: string; mark?: string }) =>
  (event: Pick<ListedEvent, 'title' | 'attendees' | 'notes'>): boolean =>
    hasTitle(title)({ title: event.title }) && (!mark || [event.notes, ...event.attendees].includes(mark));
