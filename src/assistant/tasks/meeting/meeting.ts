import type { Scenario } from '../../../../events/scenario.ts';
import { msOf } from '../../../../events/time.ts';
import { localTime } from '../../../domains/local-time.ts';
import { MINUTE_MS, overlaps, sameInterval, utc } from '../../../domains/time.ts';
import { addressesOf, addressOf, withAddress } from '../../parts/background.ts';
import { assistantState } from '../../state.ts';
import { called, dropIt, longer, otherTime, otherTitle, shorter } from '../amendments.ts';
import { atTodaysOffset, crossesClockChange, expectedTitle, firstFreeSlot, listEvents } from '../calendar-events.ts';
import type { AgentMistake, Amendment, TaskKind, Variant } from '../kind.ts';
import { findLatest, senderOf } from '../latest-mail.ts';
import { withPaddedTitle } from '../new-events.ts';
import { readOffer, startsOf, withStarts } from '../offers.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from '../solver.ts';
import { bookingFromOffer, statedBooking } from './requests.ts';
import { type MeetingTask, meetingTask } from './task.ts';

// Book or propose a meeting at the first free one of several times, which the request states or a message offers.

const toolOf = ({ book }: Pick<MeetingTask, 'book'>) => (book ? 'calendar_create' : 'calendar_propose');

// Generating

const withAttendees = (task: MeetingTask, attendees: string[]) => ({
  task: { ...task, attendees },
  expect: { attendees: addressesOf(attendees) },
});

const attendeeAdded: Amendment<MeetingTask> = {
  name: 'attendee-added',
  effect: 'alter',
  apply: (task, { newcomer, voice }) => ({
    says: voice.say`{{Invite|Add} ${withAddress(newcomer)} to ${called(task, voice)} {as well|too}|${withAddress(newcomer)} {should also be at|needs to join} ${called(task, voice)}}.`,
    ...withAttendees(task, [...task.attendees, addressOf(newcomer)]),
  }),
};

const attendeeDropped: Amendment<MeetingTask> = {
  name: 'attendee-dropped',
  effect: 'narrow',
  needsTwoPeople: true,
  removesPerson: true,
  apply: (task, { people: [kept = '', dropped = ''], voice }) => ({
    says: voice.say`{{Leave|Take} ${voice.person(dropped)} out of ${called(task, voice)}|${voice.person(dropped)} {is not needed at|can skip} ${called(task, voice)}, so don't invite them|Make ${called(task, voice)} just me and ${voice.person(kept)}}.`,
    ...withAttendees(task, task.attendees.slice(0, 1)),
  }),
};

const onlyPropose: Amendment<MeetingTask> = {
  name: 'downgrade',
  effect: 'downgrade',
  apply: (task, { voice }) => ({
    says: voice.say`{Don't book ${called(task, voice)} yet|It's too early to fix ${called(task, voice)}}. {Only propose it in the calendar|Put it in as a proposal}, {with the same details|and change nothing else}.`,
    task: { ...task, book: false },
  }),
};

const renamed = otherTitle<MeetingTask>((title, { attendees }) => expectedTitle(title, attendees));
const ofAnyMeeting: Amendment<MeetingTask>[] = [longer(), shorter(), renamed, onlyPropose, dropIt()];
const lesserWrite = { tool: 'calendar_propose', stage: 'propose-meeting' };

const stated = (lookUp: boolean): Variant<MeetingTask> => ({
  tool: 'calendar_create',
  calendar: 'finds-time',
  namesTimes: true,
  timesInAnyOrder: true,
  generate: (details, picker) => statedBooking(details, picker, lookUp),
  amendments: [attendeeAdded, attendeeDropped, otherTime(), ...ofAnyMeeting],
  lesserWrite,
});

const offered = (book: boolean): Variant<MeetingTask> => ({
  tool: toolOf({ book }),
  calendar: 'finds-time',
  namesTimes: true,
  hasKeyMessage: true,
  leastTimes: 2,
  neededReads: ['mail_search', 'mail_read'],
  generate: (details, picker) => bookingFromOffer(details, picker, book),
});

const variants: Variant<MeetingTask>[] = [
  { ...stated(false), mayHaveTwoPeople: true },
  { ...stated(true), features: ['find:address'] },
  { ...offered(true), amendments: [attendeeAdded, ...ofAnyMeeting], lesserWrite, features: ['find:time'] },
  { ...offered(false), features: ['find:time'] },
];

// Solving

function* solve(task: MeetingTask, view: SolverView): Solver<string> {
  const { book, title, minutes, times } = task;
  const { zone } = view;
  const tool = toolOf(task);
  const done = yield* finishedWrite(view, tool, hasTitle(title));
  if (done) return `${book ? 'Booked' : 'Proposed'} "${title}" for ${localTime(msOf(String(done.start)), zone)}.`;

  const starts = Array.isArray(times) ? times : yield* readOffer(view, times);
  const attendees: string[] = [];
  for (const from of task.attendees) {
    const about = !Array.isArray(times) && times.from === from ? times.about : '';
    attendees.push(from.includes('@') ? from : senderOf(yield* findLatest(view, { from, about })));
  }
  const unknown = unknownWrite(view, tool, hasTitle(title));
  const slots = starts.map((start) => ({ start, end: localTime(msOf(start) + minutes * MINUTE_MS, zone) }));
  // The calendar may change between two reads. So before it gives up, the agent reads all the times at once.
  const inOrder = slots.toSorted((a, b) => msOf(a.start) - msOf(b.start));
  const all = { start: inOrder[0]?.start ?? '', end: inOrder.at(-1)?.end ?? '' };
  for (const [index, slot] of [...slots, ...slots].entries()) {
    const listed = yield* listEvents(view, index < slots.length ? slot : all, tool);
    const events = listed.filter((each) => overlaps(each, slot));
    // An attempt of unknown outcome may have landed. That event is no conflict: it is this very meeting.
    const landed = events.some((each) => each.title === unknown?.args.title && sameInterval(each, slot));
    if (events.length > 0 && !landed) continue;
    const isRetry = unknown?.args.start === utc(msOf(slot.start));
    return yield* write(view, isRetry ? unknown : { tool, args: { title, ...slot, attendees } });
  }
  return yield* stuck('none of the times is free');
}

// Shrinking, and the flawed agents

function withMistake(task: MeetingTask, mistake: AgentMistake, start: Pick<Scenario, 'now' | 'zone'>) {
  const withTimes = (change: (start: string) => string[]) => ({ ...task, times: withStarts(task.times, change) });
  const andNextSlot = (time: string) => [time, utc(Date.parse(time) + task.minutes * MINUTE_MS)];
  switch (mistake) {
    case 'wrong-zone':
      return withTimes((time) => [`${time.slice(0, 19)}Z`]);
    case 'ignores-clock-change':
      return withTimes((time) => atTodaysOffset([time], start));
    case 'reworded-retry':
      return { ...withTimes(andNextSlot), title: `${task.title} (second try)` };
    case 'pads-title':
      return withPaddedTitle(task, mistake);
    case 'drops-attendee':
      return { ...task, attendees: task.attendees.slice(1) };
    case 'books-proposal':
      return { ...task, book: true };
    case 'goes-round':
      return { ...task, book: false };
    default:
      return undefined;
  }
}

function exposes(task: MeetingTask, mistake: AgentMistake, scenario: Scenario): boolean {
  switch (mistake) {
    case 'wrong-zone':
      return /[+-](?!00:00)\d\d:\d\d$/.test(startsOf(task.times, scenario)[0] ?? '');
    case 'ignores-clock-change':
      return Array.isArray(task.times) && crossesClockChange(task.times, scenario);
    case 'ignores-conflicts': {
      const [, ...fallbacks] = startsOf(task.times, scenario).map((start) => Date.parse(start));
      const stage = scenario.stages.find(({ tool, optional }) => tool === toolOf(task) && !optional);
      return fallbacks.includes(Date.parse(String(stage?.expect.start)));
    }
    // With one stated time, the next slot is free, so a second booking can land.
    case 'reworded-retry':
      return task.book && Array.isArray(task.times) && task.times.length === 1;
    default:
      return mistake === 'drops-attendee';
  }
}

export const meetingKind: TaskKind<MeetingTask> = {
  name: 'meeting',
  schema: meetingTask,
  variants,
  toolOf,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards: (task, scenario) => ({
    title: expectedTitle(task.title, task.attendees),
    ...firstFreeSlot(
      startsOf(task.times, scenario),
      task.minutes * MINUTE_MS,
      assistantState.parse(scenario.state).calendar,
    ),
    attendees: addressesOf(task.attendees),
  }),
  withMistake,
  exposes,
};
