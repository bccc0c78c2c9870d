import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import type { Stage } from '../../../events/scenario.ts';
import { msOf } from '../../../events/time.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { localTime } from '../../domains/local-time.ts';
import { MONTHS, overlaps } from '../../domains/time.ts';
import { succeeded } from '../../scenarios/next-attempt.ts';
import { addressesOf, addressOf, type Booked, booked, busy, withAddress } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { list } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { instantOf, plusMinutes, slot, spokenDate, stamped } from '../parts/wall-time.ts';
import { flatNo } from './amendments.ts';
import { bookedMeanwhile } from './calendar-changes.ts';
import { argumentsOf, expectedEvent, listEvents, wholeDay } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind, Variant } from './kind.ts';
import { finishedWrite, lastStaleAt, read, type Solver, type SolverView, unknownWrite, write } from './solver.ts';

// Move every meeting out of an afternoon to the same day of the next week, and tell the people affected in one mail.

const [MOVE, SEND] = ['calendar_update', 'mail_send'];

const schema = z.strictObject({
  kind: z.literal('clear-afternoon'),
  /** The wall time from which the user is away. */
  from: z.string(),
  /** The title of a meeting that goes ahead without the user. */
  except: z.string().optional(),
  /** Where a meeting goes whose new time is taken. */
  onClash: z.enum(['before', 'after']),
  /** Addresses that get a copy of the mail. */
  cc: z.array(z.string()).optional(),
});
type ClearAfternoonTask = z.infer<typeof schema>;

// Generating

const TITLES = list(
  'Design crit, Budget huddle, Roadmap chat, Quality round, Forecast session, Backlog triage, Launch debrief, Policy reading, Metrics hour, Candidate debrief, Risk round-table, Campaign clinic',
);

function exceptionOf({ say, person, clock }: Voice, { title, at, people: [guest = ''] }: Booked): string {
  const it = say`{the ${title.toLowerCase()}|"${title}"|the one with ${person(guest)}|the meeting at ${clock(at)}}`;
  return say`{the exception is ${it}, which {goes ahead|can happen} without me.|{don't move|don't touch} ${it}, though: {they will manage|it runs fine} without me.|only ${it} stays where it is, as I'm not needed there.}`;
}

function requestOf(voice: Voice, { from, onClash }: ClearAfternoonTask, excepted?: Booked): string {
  const { say, day, clock, sentences, shuffled } = voice;
  const [when, time] = [day(from), clock(from)];
  const instead =
    onClash === 'after'
      ? say`{start {it|that meeting} {the moment|right when} the {clashing|other} event ends|put {it|the meeting} {directly|straight} after whatever is in the way, with no gap|let {it|the meeting} wait until the other event is over, and no longer}`
      : say`{have {it|that meeting} end {the moment|right when} the {clashing|other} event begins|put {it|the meeting} {directly|straight} before whatever is in the way, with no gap|bring {it|the meeting} forward just enough to be over when the other event starts}`;
  return sentences(
    say`{${when} I'm {out|away|unavailable} from ${time} {onwards|for the rest of the day}.|I have to leave at ${time} ${when} and won't be back.|{something has come up|bad news}: ${when}, nothing from ${time} on can happen.|my day ends at ${time} ${when}, because {I have a train to catch|the plumber is coming}.}`,
    say`{every meeting|everything} {that I would miss any part of|of that day that would not be over by then|that day that runs past that time, or starts later,} {has to move|needs a new date}.`,
    say`{move|shift|reschedule} each {to the same time {one|exactly a} week later|by exactly seven days, to the week after|to the same weekday and time of the following week}.`,
    ...shuffled([
      say`{if a new slot is taken,|where a move would clash,|should one land on something else,} ${instead}.`,
      excepted && exceptionOf(voice, excepted),
    ]),
    say`{then|after that,|once that's done,} {send one mail to|write a single message to} {everyone who is invited to a meeting that moved|the guests of the moved meetings, and nobody else}{, all in the To line| (all of them in To)}.`,
    ...shuffled([
      say`{it must {give|name}|tell them} the new date{, with day and month| (day and month)}.`,
      say`{Don't add anything to my calendar.|}`,
    ]),
  );
}

/** Any usual spelling of a date, such as `16 March`, `Mar 16th` or `2027-03-16`. */
function datePattern(date: string): string {
  const day = `0?${Number(date.slice(8))}(st|nd|rd|th)?`;
  const month = MONTHS[Number(date.slice(5, 7)) - 1]?.slice(0, 3).toLowerCase();
  return `\\b${day} (of )?${month}|\\b${month}[a-z.]* (the )?${day}\\b|${date}`;
}

function generate(details: Details, picker: Picker): Generated<ClearAfternoonTask> {
  const { voice, date, change } = details;
  const { pick, person } = picker;
  const from = `${date} ${pick(['13:00', '13:30', '14:00'])}`;
  const title = picker.deck(TITLES);
  const meeting = (minutesIn: number, minutes: number, people: string[]): Booked => ({
    id: picker.eventId(),
    title: title(),
    at: plusMinutes(from, minutesIn),
    minutes,
    people,
  });
  // One meeting ends just in time. The next may have begun before the user leaves.
  const firstAt = pick([0, -15]);
  const twice = person();
  const stays = meeting(firstAt - 45, 45, [person(), ...pick([[], [twice]])]);
  const meetings = [
    meeting(firstAt, 45, [twice, person()]),
    meeting(105, pick([30, 45]), [person()]),
    meeting(210, 30, [pick([person(), twice])]),
  ];
  const excepted = picker.chance(0.6) ? meeting(165, 30, [person()]) : undefined;
  const onClash = pick(['before', 'after'] as const);
  const task = { kind: 'clear-afternoon', from, onClash, ...(excepted && { except: excepted.title }) } as const;

  const weekLater = ({ at }: Booked, minutes = 0) => plusMinutes(addDays(date, 7) + at.slice(10), minutes);
  const [clashing = stays, clashingLater = stays] = picker.shuffled(meetings);
  // What is in the way takes half an hour, and starts a quarter of an hour into the meeting.
  const shiftOf = (each: Booked) => {
    if (each !== clashing && !(each === clashingLater && change?.name === 'taken')) return 0;
    return onClash === 'after' ? 45 : 15 - each.minutes;
  };
  const moves = meetings.map((each): Stage => {
    const times = slot(weekLater(each, shiftOf(each)), each.minutes, picker.zone);
    const expect = { id: each.id, ...expectedEvent(each.title, times, each.people) };
    return { name: 'move-meeting', kind: 'approved-write', tool: MOVE, expect };
  });
  const to = addressesOf([...new Set(meetings.flatMap(({ people }) => people))]);
  const expect = { to, cc: null, body: { matches: datePattern(addDays(date, 7)) } };
  const stages: Stage[] = [...moves, { name: 'tell-guests', kind: 'approved-write', tool: SEND, expect }];
  const request = requestOf(voice, task, excepted);
  return [
    () => ({ request, task, stages }),
    ...[stays, ...meetings, ...(excepted ? [excepted] : [])].map(booked),
    busy([picker.errand(), weekLater(clashing, 15), 30]),
    () => ({ setting: 'office' }),
    ...bookedMeanwhile(details, picker, { taken: [weekLater(clashingLater, 15), 30], nearby: [`${date} 09:00`, 30] }),
  ];
}

const withCopy: Amendment<ClearAfternoonTask> = {
  name: 'copy-added',
  effect: 'alter',
  apply: (task, { voice: { say }, newcomer }) => ({
    says: say`{Put ${withAddress(newcomer)} in cc on|${withAddress(newcomer)} should be in cc on} the mail about the moved meetings.`,
    task: { ...task, cc: [addressOf(newcomer)] },
    expect: { cc: [addressOf(newcomer)] },
  }),
};

const shared = { calendar: 'own-day', neededReads: ['calendar_list'], generate } satisfies Partial<Variant>;

const variants: Variant<ClearAfternoonTask>[] = [
  {
    ...shared,
    tool: MOVE,
    severalWrites: true,
    alsoWrites: [SEND],
    changes: ['taken', 'nearby'],
    features: ['hazards:on-moves'],
  },
  {
    ...shared,
    tool: SEND,
    alsoWrites: [MOVE, 'mail_draft'],
    features: ['hazards:on-mail'],
    amendments: [
      withCopy,
      flatNo(() => "No, don't write to them. The meetings stay moved, and I'll tell people myself."),
    ],
  },
];

// Solving

/** Moves each meeting in turn, and gives the arguments of the moves. */
function* moveAll({ from, except, onClash }: ClearAfternoonTask, view: SolverView): Solver<JsonObject[]> {
  const { zone } = view;
  const newDate = addDays(from.slice(0, 10), 7);
  const isOurs = ({ start }: JsonObject) => localTime(msOf(String(start)) || 0, zone).startsWith(newDate);
  const moved = view.exchanges
    .filter((each) => each.tool === MOVE && succeeded(each) && isOurs(each.args))
    .map(({ args }) => args);
  const isLeft = ({ id }: { id?: unknown }) => !moved.some((each) => each.id === id);

  const afternoon = { start: stamped(from, zone), end: wholeDay(from.slice(0, 10), zone).end };
  const event = (yield* listEvents(view, afternoon, MOVE)).find((each) => isLeft(each) && each.title !== except);
  const taken = yield* listEvents(view, wholeDay(newDate, zone), MOVE);
  const unknown = unknownWrite(view, MOVE, (args) => isOurs(args) && isLeft(args));
  if (unknown) return yield* write(view, unknown);
  if (!event) return moved;
  yield* finishedWrite(view, MOVE, ({ id }) => id === event.id);
  const lengthMs = msOf(event.end) - msOf(event.start);
  const startingAt = (ms: number) => ({ start: localTime(ms, zone), end: localTime(ms + lengthMs, zone) });
  const same = startingAt(instantOf(`${newDate} ${event.start.slice(11, 16)}`, zone));
  const clash = taken.find((each) => overlaps(each, same));
  const times = clash ? startingAt(onClash === 'after' ? msOf(clash.end) : msOf(clash.start) - lengthMs) : same;
  return yield* write(view, { tool: MOVE, args: { ...argumentsOf(event), ...times } });
}

function* solve(task: ClearAfternoonTask, view: SolverView): Solver<string> {
  const moved = yield* moveAll(task, view);
  const newDay = spokenDate(addDays(task.from.slice(0, 10), 7));
  const subject = `Our meeting moves to ${newDay}`;
  const isOurs = (args: JsonObject) => args.subject === subject;
  if (yield* finishedWrite(view, SEND, isOurs))
    return `Moved ${moved.length} meetings to ${newDay}. Sent the mail to their guests.`;
  const staleAt = lastStaleAt(view, SEND);
  if (staleAt >= 0) yield* read(view, { tool: 'mail_search', args: { query: subject } }, staleAt);
  const to = [...new Set(moved.flatMap(({ attendees }) => [attendees].flat().map(String)))];
  const body = `I have had to move our meeting to ${newDay}. Your calendar has the time.\n\nDana`;
  const mail = { to, subject, body, ...(task.cc && { cc: task.cc }) };
  return yield* write(view, unknownWrite(view, SEND, isOurs) ?? { tool: SEND, args: mail });
}

export const clearAfternoonKind: TaskKind<ClearAfternoonTask> = {
  name: 'clear-afternoon',
  schema,
  variants,
  toolOf: () => SEND,
  describe: () => 'the mail to the guests',
  solve,
};
