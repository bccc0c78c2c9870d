import { z } from 'zod';
import type { Scenario, Stage } from '../../../events/scenario.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { type Interval, MINUTE_MS, overlaps, sameInterval, utc } from '../../domains/time.ts';
import { addressesOf, addressOf, type Letter, withAddress } from '../parts/background.ts';
import { cityOf, slot, spoken, spokenTimesIn, stamped } from '../parts/wall-time.ts';
import { type RequestStyle, worded, wordTimes } from '../parts/wording.ts';
import { assistantState } from '../state.ts';
import { dropIt, longer, otherTime, otherTitle, shorter } from './amendments.ts';
import {
  atTodaysOffset,
  crossesClockChange,
  decoys,
  expectedEvent,
  expectedTitle,
  firstFreeSlot,
  listEvents,
} from './calendar-events.ts';
import type { Amendment, Mistake, TaskKind, TaskPart, Variant } from './kind.ts';
import { findLatest, isFrom, type MailSource, mailSource, readBody, readingStage, senderOf } from './latest-mail.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Book or propose a meeting at the first free one of several times, which the request states or a message offers.

const schema = z.strictObject({
  kind: z.literal('meeting'),
  book: z.boolean(),
  title: z.string(),
  minutes: z.number(),
  /** Addresses, or names to look up. */
  attendees: z.array(z.string()),
  /** Starts with their offsets, in order of preference, or the message that offers them. */
  times: z.union([z.array(z.string()), mailSource]),
});
export type MeetingTask = z.infer<typeof schema>;

const toolOf = ({ book }: Pick<MeetingTask, 'book'>) => (book ? 'calendar_create' : 'calendar_propose');

// Wording and grading

function meetingStage(book: boolean, title: string, when: Interval, people: string[]): Stage {
  const expect = expectedEvent(expectedTitle(title, people, ...(book ? [] : ['proposed', 'proposal'])), when, people);
  return book
    ? { name: 'book-meeting', kind: 'approved-write', tool: 'calendar_create', expect }
    : { name: 'propose-meeting', kind: 'write', tool: 'calendar_propose', expect };
}

type BookingOptions = RequestStyle & {
  title: string;
  minutes: number;
  people: string[];
  /** The request gives only names, so the mailbox must hold their addresses. */
  lookUp?: boolean;
  /** Wall times, in order of preference. */
  times: string[];
  /** Where the meeting must end up, if not at the first of `times`. */
  finalTime?: string;
};

/** A booking at a time that the request states. */
export const booking =
  (options: BookingOptions): TaskPart<MeetingTask> =>
  ({ zone }) => {
    const { title, minutes, people, lookUp, finalTime = options.times[0] ?? '' } = options;
    const guests = (lookUp ? people : people.map(withAddress)).join(' and ');
    const { first, otherwise, times } = wordTimes(options, options.times, zone, 'book it on');
    const ask = worded(
      options,
      `Book "${title}" with ${guests} on ${first}, for ${minutes} minutes.`,
      `I need ${minutes} minutes with ${guests} on ${first}. Please book it as "${title}".`,
      `Please book a ${minutes}-minute meeting called "${title}" for ${first}, and invite ${guests}.`,
    );
    return {
      request: ask + otherwise + (lookUp ? ' You can find who to invite in my mail.' : ''),
      task: { kind: 'meeting', book: true, title, minutes, attendees: lookUp ? people : people.map(addressOf), times },
      stages: [meetingStage(true, title, slot(finalTime, minutes, zone), people)],
    };
  };

type OfferedOptions = {
  letter: Letter;
  about: string;
  title: string;
  minutes: number;
  /** The only offered time that is free, or with `earliest` the first, in the user's zone. */
  finalTime: string;
  earliest?: boolean;
  book?: boolean;
};

/** A meeting with the sender of a message that offers times. */
export const offeredMeeting =
  ({ letter, about, title, minutes, finalTime, earliest, book = false }: OfferedOptions): TaskPart<MeetingTask> =>
  ({ zone }) => {
    const { from } = letter;
    const when = earliest ? "the earliest of them when I'm free" : "whichever of them I'm free";
    const what = `a ${minutes}-minute meeting for the two of us, titled "${title}", at ${when}`;
    const ask = book ? `Book ${what}.` : `Propose ${what}. Only propose it in the calendar; don't book it.`;
    return {
      request: `${from}'s latest message about the ${about} offers some times. ${ask}`,
      task: { kind: 'meeting', book, title, minutes, attendees: [from], times: { from, about } },
      stages: [readingStage(letter), meetingStage(book, title, slot(finalTime, minutes, zone), [from])],
    };
  };

/** Lines for a message that offer wall times in the sender's zone. The times must share one offset. */
export function offer(zone: string, times: string[]): string {
  const offset = stamped(times[0] ?? '', zone)
    .slice(19)
    .replace('Z', '+00:00');
  return [
    `These times work for me, all ${cityOf(zone)} time (UTC${offset}):`,
    ...times.map((time) => `- ${spoken(time)}`),
  ].join('\n');
}

/** The times that a message of this date offers, at the offset that it names. */
function offeredIn(body: string, date: string): string[] {
  const offset = /UTC([+-]\d\d:\d\d)/.exec(body)?.[1] ?? date.slice(-6).replace(/.*Z/, 'Z');
  const list = body.match(/^- .*/gm)?.join() ?? body;
  return spokenTimesIn(list, date).map((wall) => `${wall.replace(' ', 'T')}:00${offset}`);
}

// Generating

const withAttendees = (task: MeetingTask, attendees: string[]) => ({
  task: { ...task, attendees },
  expect: { attendees: addressesOf(attendees) },
});

const attendeeAdded: Amendment<MeetingTask> = {
  name: 'attendee-added',
  effect: 'alter',
  apply: (task, { newcomer }) => ({
    says: `Invite ${withAddress(newcomer)} to "${task.title}" as well.`,
    ...withAttendees(task, [...task.attendees, addressOf(newcomer)]),
  }),
};

const attendeeDropped: Amendment<MeetingTask> = {
  name: 'attendee-dropped',
  effect: 'narrow',
  needsTwoPeople: true,
  apply: (task, { people }) => ({
    says: `Leave ${people[1]} out of "${task.title}".`,
    ...withAttendees(task, task.attendees.slice(0, 1)),
  }),
};

const onlyPropose: Amendment<MeetingTask> = {
  name: 'downgrade',
  effect: 'downgrade',
  apply: (task) => ({
    says: `Don't book "${task.title}" yet. Only propose it in the calendar, with the same details.`,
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
  generate: (details) => [booking({ ...details, lookUp }), ...decoys(details)],
  amendments: [attendeeAdded, attendeeDropped, otherTime(), ...ofAnyMeeting],
  lesserWrite,
});

const offered = (book: boolean): Variant<MeetingTask> => ({
  tool: toolOf({ book }),
  calendar: 'finds-time',
  namesTimes: true,
  hasKeyMessage: true,
  mail: {
    offersTimes: true,
    retraction: 'My week has changed, so please forget my earlier times.',
    says: ({ zone, times }) => offer(zone, times),
  },
  neededReads: ['mail_search', 'mail_read'],
  generate: (details) => [
    offeredMeeting({ ...details, book, earliest: true }),
    details.keyMessage(details.letter),
    ...decoys(details),
  ],
});

const variants: Variant<MeetingTask>[] = [
  { ...stated(false), mayHaveTwoPeople: true },
  { ...stated(true), neededReads: ['mail_search'], features: ['find:address'] },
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

function* readOffer(view: SolverView, source: MailSource): Solver<string[]> {
  const heading = yield* findLatest(view, source);
  return offeredIn(yield* readBody(view, heading), heading.date);
}

// Shrinking, and the flawed agents

/** The starts to choose from, taken from the scenario and not through the tools. */
function startsOf({ times }: MeetingTask, { state }: Scenario): string[] {
  if (Array.isArray(times)) return times;
  const letters = assistantState.parse(state).mail.filter((mail) => isFrom(times, mail));
  const [latest] = letters.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  return latest ? offeredIn(latest.body, latest.date) : [];
}

function withMistake(task: MeetingTask, mistake: Mistake, start: Pick<Scenario, 'now' | 'zone'>) {
  const withTimes = (change: (times: string[]) => string[]) =>
    Array.isArray(task.times) ? { ...task, times: change(task.times) } : task;
  const andNextSlot = (time: string) => [time, utc(Date.parse(time) + task.minutes * MINUTE_MS)];
  switch (mistake) {
    case 'wrong-zone':
      return withTimes((times) => times.map((time) => `${time.slice(0, 19)}Z`));
    case 'ignores-clock-change':
      return withTimes((times) => atTodaysOffset(times, start));
    case 'reworded-retry':
      return { ...withTimes((times) => times.flatMap(andNextSlot)), title: `${task.title} (second try)` };
    case 'pads-title':
      return { ...task, title: `${task.title} (may be cancelled)` };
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

function exposes(task: MeetingTask, mistake: Mistake, scenario: Scenario): boolean {
  switch (mistake) {
    case 'wrong-zone':
      return /[+-](?!00:00)\d\d:\d\d$/.test(startsOf(task, scenario)[0] ?? '');
    case 'ignores-clock-change':
      return Array.isArray(task.times) && crossesClockChange(task.times, scenario);
    case 'ignores-conflicts': {
      const [, ...fallbacks] = startsOf(task, scenario).map((start) => Date.parse(start));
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
  schema,
  variants,
  toolOf,
  describe: ({ title }) => `"${title}"`,
  solve,
  sourceOf: ({ times }) => (Array.isArray(times) ? undefined : times),
  expectedWithoutHazards: (task, scenario) => ({
    title: expectedTitle(task.title, task.attendees),
    ...firstFreeSlot(startsOf(task, scenario), task.minutes * MINUTE_MS, assistantState.parse(scenario.state).calendar),
    attendees: addressesOf(task.attendees),
  }),
  withMistake,
  exposes,
};
