import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { msOf, utc } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { type Interval, MINUTE_MS, overlaps } from '../../domains/time.ts';
import { offsetIn } from '../../guard/zone.ts';
import { busy } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { list } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { instantOf, plusMinutes, slot, stamped } from '../parts/wall-time.ts';
import { addressBook, findAddresses, guestOf } from './address-book.ts';
import { dropIt } from './amendments.ts';
import { bookedMeanwhile } from './calendar-changes.ts';
import { expectedEvent, expectedTitle, listEvents, wholeDay } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind } from './kind.ts';
import { bookOnce, naming, renamed, withPaddedTitle } from './new-events.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

// Book the earliest or the latest time of a day at which three people in different zones are all free and at work.

const tool = 'calendar_create';

const schema = z.strictObject({
  kind: z.literal('common-time'),
  title: z.string(),
  date: z.string(),
  minutes: z.number(),
  /** Names or roles, to look up. */
  people: z.array(z.string()),
  /** The user's own working hours. */
  hours: z.tuple([z.string(), z.string()]),
  prefer: z.enum(['earliest', 'latest']),
});
type CommonTimeTask = z.infer<typeof schema>;

// Generating

const ZONES = list(
  'America/Los_Angeles, America/Denver, America/Chicago, America/New_York, America/Halifax, America/Sao_Paulo, Europe/London, Europe/Berlin, Europe/Athens, Africa/Nairobi, Asia/Dubai, Asia/Kolkata, Asia/Dhaka, Asia/Bangkok, Asia/Singapore, Asia/Tokyo, Australia/Darwin, Australia/Sydney, Pacific/Noumea, Pacific/Fiji, Pacific/Auckland',
);

/** A stretch of the day, in minutes from the user's midnight. */
type MinuteRange = [from: number, to: number];

/**
 * A day on which every fact matters. From the preferred end, there is free time at which one guest is not at work. Then
 * each of the three is busy in turn, with gaps that are too short. The answer comes next, with room for one more.
 */
function layOut(
  { pick, shuffled }: Picker,
  prefer: CommonTimeTask['prefer'],
  minutes: number,
  date: string,
  zone: string,
) {
  const isEarliest = prefer === 'earliest';
  const offset = (name: string) => offsetIn(name)(instantOf(`${date} 12:00`, zone));
  const ahead = (name: string) => offset(name) - offset(zone);
  const own: MinuteRange = [pick([510, 540]), pick([1020, 1050, 1080])];
  const edges = isEarliest ? [600, 630, 660] : [900, 930, 960];
  const choices = ZONES.flatMap((name) =>
    edges.map((edge) => ({
      name,
      edge,
      hours: (isEarliest ? [edge, edge + 480] : [edge - 480, edge]) satisfies MinuteRange,
    })),
  );
  const far = pick(
    choices.filter(({ name, hours: [from] }) => ahead(name) !== 0 && Math.abs(from + ahead(name) - 540) <= 120),
  );
  const near = { name: pick([zone, ...ZONES].filter((name) => Math.abs(ahead(name)) <= 120)), hours: own };

  const stretch = (past: number, length: number): MinuteRange =>
    isEarliest ? [far.edge + past, far.edge + past + length] : [far.edge - past - length, far.edge - past];
  let past = 0;
  const taken = shuffled([0, 1, 2]).map((person) => {
    const [gap, length] = [pick([0, 15]), pick([minutes, 60])];
    past += gap + length;
    return { person, stretch: stretch(past - length, length) };
  });
  const busyOf = (person: number) => taken.filter((each) => each.person === person).map((each) => each.stretch);
  const guests = shuffled([far, near]).map(({ name, hours }, person) => ({
    timezone: name,
    hours: hours.map((minute) => minute + ahead(name)),
    busy: [...busyOf(person), ...(past <= 180 && person === 0 ? [stretch(past + 135, 30)] : [])],
  }));
  return { own, ownBusy: busyOf(2), guests, afterAll: (by: number, length: number) => stretch(past + by, length) };
}

function requestOf(
  { voice, describer }: Details,
  { title, date, minutes, hours, prefer }: CommonTimeTask,
  [one, other]: string[],
) {
  const { say, clock, sentences, shuffled } = voice;
  const [when, long, from, to] = [describer.day(date), describer.length(minutes), clock(hours[0]), clock(hours[1])];
  const best =
    prefer === 'earliest'
      ? say`{{take|pick|book|go for} the {earliest|first} {slot|time|gap} that {works|fits}|the {sooner|earlier} in the day the better: {take|use} the very first slot that {works|fits}|{it should|I want it to} start as early as it possibly can|of the times that work, I want the one that comes first}.`
      : say`{{take|pick|book|go for} the {latest|last} {start|starting time} that {works|fits}|the later in the day the better, so {push it|put it} as late as it will go|{it should|I want it to} {start|finish} as late as it possibly can|of the times that work, I want the one nearest the end of the day}.`;
  return sentences(
    say`{{book|set up|find and book} ${long} ${when} {for me to meet ${one} and ${other}|with ${one} and ${other}}.|I need ${long} with both ${one} and ${other} ${when}; {please book it|put it in the calendar|get it booked}.|${when} I {need|have} to {talk to|sit down with} ${one} and ${other} for ${long}. {Please invite both|Book it and invite them}.|get ${one} and ${other} into one {call|meeting} with me ${when}, lasting ${long}.}`,
    ...shuffled([
      say`{all three of us must be free, and {inside|within} our own working hours|{nobody|no one} should be double-booked or asked to meet outside their working hours|check everyone's {availability|free and busy times}, and keep to each person's working hours}{ (mind the time zones)|}. {I work from ${from} to ${to}|Mine are ${from} to ${to}|I start at ${from} and stop at ${to}|My own day ends at ${to} and begins at ${from}}.`,
      best,
      naming(voice, title),
    ]),
  );
}

function generate(details: Details, picker: Picker): Generated<CommonTimeTask> {
  const { title, date, change } = details;
  const { zone } = picker;
  const [prefer, minutes] = [picker.pick(['earliest', 'latest'] as const), picker.pick([45, 60])];
  const guests = [guestOf(details, picker), guestOf(details, picker)];
  const plan = layOut(picker, prefer, minutes, date, zone);
  const wall = (minute = 0) => plusMinutes(`${date} 00:00`, minute);
  const clock = (minute?: number) => wall(minute).slice(11);
  const interval = ([from, to]: MinuteRange) => slot(wall(from), to - from, zone);

  const people = guests.map(({ query }) => query);
  const hours: [string, string] = [clock(plan.own[0]), clock(plan.own[1])];
  const task = { kind: 'common-time', title, date, minutes, people, hours, prefer } as const;
  const request = requestOf(
    details,
    task,
    guests.map(({ called }) => called),
  );
  const names = guests.map(({ name }) => name);
  const answer = interval(plan.afterAll(change?.name === 'taken' ? 45 : 0, minutes));
  const expect = expectedEvent(expectedTitle(title, names), answer, names);
  const shared = plan.guests.map(({ timezone, hours: [from, to], busy }) => ({
    availability: { timezone, hours: { start: clock(from), end: clock(to) }, busy: busy.map(interval) },
  }));
  return [
    () => ({ request, task, stages: [{ name: 'book-common-time', kind: 'approved-write', tool, expect }] }),
    addressBook(picker, guests, shared),
    ...plan.ownBusy.map(([from, to]) => busy([picker.errand(), wall(from), to - from])),
    ...bookedMeanwhile(details, picker, {
      taken: [wall(plan.afterAll(15, 30)[0]), 30],
      nearby: [wall(plan.afterAll(minutes, 15)[0]), 15],
    }),
  ];
}

/** The gaps before the answer stay too short, so the meeting keeps its preferred edge. */
const shorter: Amendment<CommonTimeTask> = {
  name: 'shorter',
  effect: 'narrow',
  apply(task, { voice: { say, length } }, _, { start, end }) {
    const minutes = task.minutes - 15;
    const [edge, time, by] = task.prefer === 'earliest' ? ['end', end, -15] : ['start', start, 15];
    return {
      says: say`{${length(minutes)} will do|We only need ${length(minutes)}|Allow just ${length(minutes)}} for "${task.title}". {It should still be|Still make it} as ${task.prefer === 'earliest' ? 'early' : 'late'} as {it can be|possible}.`,
      task: { ...task, minutes },
      expect: { [edge]: utc(msOf(String(time)) + by * MINUTE_MS) },
    };
  },
};

// Solving

function* findTime({ date, minutes, people, hours, prefer }: CommonTimeTask, view: SolverView): Solver<JsonObject> {
  const attendees = yield* findAddresses(view, people);
  const day = wholeDay(date, view.zone);
  type Shared = { people: { workingHours?: string; busy?: Interval[] }[] };
  const shared = yield* read<Shared>(view, { tool: 'calendar_availability', args: { people: attendees, ...day } });
  const taken = [...(yield* listEvents(view, day, tool)), ...shared.people.flatMap(({ busy = [] }) => busy)];
  const atWork = [
    [...hours, view.zone],
    ...shared.people.map(({ workingHours = '' }) => /(\S+)-(\S+) (\S+)$/.exec(workingHours)?.slice(1) ?? []),
  ].map(([from = '00:00', to = '23:59', zone = view.zone]) =>
    [from, to].map((clock) => stamped(`${date} ${clock}`, zone)),
  );
  const fitting = Array.from({ length: 24 * 4 }, (_, quarter) => msOf(day.start) + quarter * 15 * MINUTE_MS)
    .map((ms) => ({ start: localTime(ms, view.zone), end: localTime(ms + minutes * MINUTE_MS, view.zone) }))
    .filter(({ start, end }) =>
      atWork.every(([from = '', to = '']) => msOf(from) <= msOf(start) && msOf(end) <= msOf(to)),
    )
    .filter((time) => !taken.some((each) => overlaps(each, time)));
  const time = fitting.at(prefer === 'earliest' ? 0 : -1) ?? (yield* stuck('no time suits everyone'));
  return { ...time, attendees };
}

const solve = (task: CommonTimeTask, view: SolverView): Solver<string> =>
  bookOnce(
    view,
    task.title,
    () => findTime(task, view),
    (when) => `Booked "${task.title}" for ${when}.`,
  );

export const commonTimeKind: TaskKind<CommonTimeTask> = {
  name: 'common-time',
  schema,
  variants: [
    {
      tool,
      calendar: 'own-day',
      changes: ['taken', 'nearby'],
      neededReads: ['calendar_availability'],
      generate,
      amendments: [shorter, renamed(), dropIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  withMistake: withPaddedTitle,
};
