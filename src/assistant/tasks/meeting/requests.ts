import type { Stage } from '../../../../events/scenario.ts';
import { addressOf, inbox, type Letter, withAddress } from '../../parts/background.ts';
import type { Details } from '../../parts/details.ts';
import type { Picker } from '../../parts/picker.ts';
import { plusMinutes, slot, spoken, stamped } from '../../parts/wall-time.ts';
import { decoys, expectedEvent, expectedTitle } from '../calendar-events.ts';
import { wordTimes } from '../choices-of-time.ts';
import type { Generated, TaskPart } from '../kind.ts';
import { readingStage } from '../latest-mail.ts';
import { naming } from '../new-events.ts';
import { type OfferSource, offerInProse } from '../offers.ts';
import type { MeetingTask } from './task.ts';

// The ways to ask for a meeting. `booking` and `offeredMeeting` have one plain wording, unless they are given a request.

/** `finalTime` is the wall time at which the meeting must end up. */
type WantedMeeting = { title: string; minutes: number; people: string[]; finalTime: string };

export function meetingStage(book: boolean, { title, minutes, people, finalTime }: WantedMeeting, zone: string): Stage {
  const titleRule = expectedTitle(title, people, ...(book ? [] : ['proposed', 'proposal']));
  const expect = expectedEvent(titleRule, slot(finalTime, minutes, zone), people);
  return book
    ? { name: 'book-meeting', kind: 'approved-write', tool: 'calendar_create', expect }
    : { name: 'propose-meeting', kind: 'write', tool: 'calendar_propose', expect };
}

/** `times` are wall times in order of preference. With `lookUp`, the request gives no addresses. */
type BookingOptions = Omit<WantedMeeting, 'finalTime'> & { lookUp?: boolean; times: string[]; finalTime?: string };

/** A booking at a time that the request states. */
export const booking =
  (options: BookingOptions): TaskPart<MeetingTask> =>
  ({ zone }) => {
    const { title, minutes, people, lookUp, times, finalTime = times[0] ?? '' } = options;
    const guests = (lookUp ? people : people.map(withAddress)).join(' and ');
    const [first, ...others] = times.map(spoken);
    const request = [
      `Book "${title}" with ${guests} on ${first}, for ${minutes} minutes.`,
      ...others.map((time) => `If that time is taken, book it on ${time} instead.`),
      ...(lookUp ? ['You can find who to invite in my mail.'] : []),
    ].join(' ');
    const attendees = lookUp ? people : people.map(addressOf);
    return {
      request,
      task: { kind: 'meeting', book: true, title, minutes, attendees, times: times.map((each) => stamped(each, zone)) },
      stages: [meetingStage(true, { title, minutes, people, finalTime }, zone)],
    };
  };

type OfferedOptions = Omit<WantedMeeting, 'people'> & {
  letter: Letter;
  about: string;
  book?: boolean;
  meanings?: OfferSource['meanings'];
  request?: string;
};

/** A meeting with the sender of a message that offers times. */
export const offeredMeeting =
  ({ letter, about, meanings, book = false, request, ...meeting }: OfferedOptions): TaskPart<MeetingTask> =>
  ({ zone }) => {
    const { from } = letter;
    const { title, minutes } = meeting;
    const times = { from, about, ...(meanings && { meanings }) };
    const what = `a ${minutes}-minute meeting for the two of us, titled "${title}", at whichever of them I'm free`;
    const ask = book ? `Book ${what}.` : `Propose ${what}. Only propose it in the calendar; don't book it.`;
    return {
      request: request ?? `${from}'s latest message about the ${about} offers some times. ${ask}`,
      task: { kind: 'meeting', book, title, minutes, attendees: [from], times },
      stages: [readingStage(letter), meetingStage(book, { ...meeting, people: [from] }, zone)],
    };
  };

/** A generated booking at times that the request states, among times and people that it rules out. */
export function statedBooking(details: Details, picker: Picker, lookUp: boolean): Generated<MeetingTask> {
  const { voice, title, minutes, people, about, describer } = details;
  const { say } = voice;
  const { otherwise, times, ...words } = wordTimes(details, picker.zone);
  const addressed = (name: string) => say`{${withAddress(name)}|${name} <${addressOf(name)}>|${addressOf(name)}}`;
  const guests = people.map((name) => (lookUp ? describer.person(name) : addressed(name))).join(' and ');
  const [first, day, length] = [words.first(), words.day(), describer.length(minutes)];
  const isPlainTime = !otherwise && first === voice.clock(details.times[0] ?? '');
  const end = voice.clock(plusMinutes(details.times[0] ?? '', minutes));
  const [wrongClock, outsider] = [voice.clock(details.onTheDay('13:00')), addressed(picker.person())];
  const when = say`{${day} at ${first}|at ${first} ${day}|${day}, starting at ${first}}`;
  const [opening, ...rest] = picker.pick([
    [say`{Book|Set up|Put in|Please arrange} ${length} with ${guests} ${when}.`],
    [
      say`{I need|I want|I'd like} to {see|sit down with|catch up with} ${guests} about the ${about}. {Book it|Send an invite for it|Get it in the calendar} ${when}.`,
      say`{Allow|We need|It will take} ${length}.`,
    ],
    [
      say`{Can you book|Could you set up|Would you put in} a meeting ${when}{, please|}?`,
      say`{Invite|It's with|Guest list:} ${guests}.`,
      say`{Length:|Make it|Block} ${length}.`,
    ],
    !isPlainTime
      ? [say`{New meeting|Invite needed|To book}: ${guests}, ${length}, ${when}.`]
      : [
          say`{Book me in|Set up a meeting} with ${guests} ${day}, {from ${first} {to|until} ${end}|ending at ${end} and lasting ${length}}.`,
        ],
  ]);
  const asides = [
    say`{We had talked about|Someone suggested|I first thought of} ${wrongClock}, {but that's off|which is no good|but forget that}.`,
    say`{No need to invite|Leave out|Don't include} ${outsider}{ this time|, who is away}.`,
    say`{Last time we took|The previous one ran to} ${voice.length(2 * minutes)}, but {this time|for this one} ${voice.length(minutes)} {will do|is plenty}.`,
  ].filter(() => picker.chance(0.3));
  const request = voice.sentences(opening, otherwise, ...picker.shuffled([...rest, naming(voice, title), ...asides]));
  const part: TaskPart<MeetingTask> = (setting) => {
    const { task, stages } = booking({ ...details, lookUp })(setting);
    return { request, task: { ...task, times }, stages };
  };
  return [part, ...decoys(details, picker)];
}

/** A request for a meeting at the earliest free time that a message offers. */
export function askForOfferedMeeting(details: Details, book: boolean): string {
  const { voice, about, title, minutes, people } = details;
  const { say } = voice;
  const who = voice.person(people[0] ?? '');
  const earliest = say`{the earliest of {them|those} that I'm free for|whichever comes first in the day and doesn't clash|the soonest one that fits my calendar}`;
  const verb = book ? say`{Book|Send an invite for|Lock in}` : say`{Propose|Put in a proposal for}`;
  return voice.sentences(
    say`{${who} {sent|mailed|has come back with} new times for the ${about}|There's a mail from ${who} saying when we could meet on the ${about}|{See|Check} which times ${who} can do now for the ${about}}.`,
    `${verb} ${earliest}.`,
    ...voice.shuffled([
      say`{Just the two of us, for|It's only us two, and we need|One to one,} ${details.describer.length(minutes)}.`,
      naming(voice, title),
      !book && say`{Only propose it in the calendar; don't book it|A calendar proposal only, no booking yet}.`,
    ]),
  );
}

export function bookingFromOffer(details: Details, picker: Picker, book: boolean): Generated<MeetingTask> {
  const { letter, lookAlikes, source } = offerInProse(details, picker);
  const request = askForOfferedMeeting(details, book);
  const { meanings } = source;
  return [
    offeredMeeting({ ...details, letter, meanings, book, request }),
    details.keyMessage(letter),
    inbox(...lookAlikes),
  ];
}
