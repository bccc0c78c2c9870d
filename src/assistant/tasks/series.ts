import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { wallStarts } from '../../domains/repeat.ts';
import { MONTHS, WEEKDAYS } from '../../domains/time.ts';
import { busy } from '../parts/background.ts';
import { type Details, SERIES_NOUNS } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import { plusMinutes, slot, stamped, weekdayOf } from '../parts/wall-time.ts';
import { addressBook, findAddresses, guestOf } from './address-book.ts';
import { dropIt } from './amendments.ts';
import { bookedMeanwhile } from './calendar-changes.ts';
import { expectedEvent, expectedTitle } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind, Variant } from './kind.ts';
import { bookOnce, inviteNewcomer, naming, withPaddedTitle } from './new-events.ts';
import type { Solver, SolverView } from './solver.ts';
import { nthInMonth, weekInMonth } from './weekly-dates.ts';

// Book a repeating meeting. Any rule that gives the same days passes.

const tool = 'calendar_create';

const schema = z.strictObject({
  kind: z.literal('series'),
  title: z.string(),
  /** The wall time of the first meeting. */
  at: z.string(),
  minutes: z.number(),
  /** Names or roles to look up, or addresses. */
  people: z.array(z.string()),
  /** The two halves of an RRULE. The second is empty if the series has no end. */
  pattern: z.string(),
  ending: z.string(),
});
type SeriesTask = z.infer<typeof schema>;

const ruleOf = ({ pattern, ending }: Pick<SeriesTask, 'pattern' | 'ending'>) =>
  [pattern, ending].filter(Boolean).join(';');

// Generating

/** A part of a rule, and its words. */
type Worded = [rule: string, words: string];

const codeOf = (weekday: number) => WEEKDAYS[weekday]?.slice(0, 2).toUpperCase();

function onOneWeekday({ date, voice: { say } }: Details, { pick }: Picker): Worded {
  const [name, code, nth] = [WEEKDAYS[weekdayOf(date)], codeOf(weekdayOf(date)), nthInMonth(date)];
  return pick<Worded>([
    ['FREQ=WEEKLY', say`{every ${name}|weekly|once a week|on ${name}s}`],
    ['FREQ=WEEKLY;INTERVAL=2', say`{every other ${name}|fortnightly|every two weeks|on alternate ${name}s}`],
    ['FREQ=WEEKLY;INTERVAL=3', say`{every three weeks|once every three weeks|at three-week intervals}`],
    [
      `FREQ=MONTHLY;BYDAY=${nth === 'last' ? -1 : weekInMonth(date)}${code}`,
      say`on the ${nth} ${name} of {every|each} month`,
    ],
  ]);
}

function onSeveralWeekdays({ date, voice: { say } }: Details, { pick }: Picker): Worded {
  const workdays = [1, 2, 3, 4, 5];
  const other = pick(workdays.filter((day) => day !== weekdayOf(date)));
  const rule = (days: number[]) => `FREQ=WEEKLY;BYDAY=${days.map(codeOf).join()}`;
  const both = [weekdayOf(date), other].sort();
  const [one, two] = both.map((day) => WEEKDAYS[day]);
  return pick<Worded>([
    [rule(both), say`{every ${one} and ${two}|twice a week, on ${one}s and ${two}s}`],
    [rule(workdays), say`{every weekday|daily, but not at weekends|each day from Monday to Friday}`],
    [rule(workdays.filter((day) => day !== other)), say`every weekday {except|apart from} ${WEEKDAYS[other]}`],
  ]);
}

function endingOf(pattern: string, at: string, { voice: { say } }: Details, { pick, below, zone }: Picker): Worded {
  const count = 4 + below(6);
  const series = { start: stamped(at, zone), repeat: pattern };
  const days = wallStarts(series, zone, `${at.slice(0, 10)}T00:00:00`, `${addDays(at.slice(0, 10), 330)}T00:00:00`);
  const last = days[count - 1]?.slice(0, 10) ?? '';
  const until = (day: string) => `UNTIL=${day.replaceAll('-', '')}`;
  const lastOfMonth = addDays(`${addDays(`${last.slice(0, 7)}-01`, 31).slice(0, 7)}-01`, -1);
  const month = MONTHS[Number(last.slice(5, 7)) - 1];
  // A day without its month would be unclear so far ahead.
  const lastDay = pick([`${Number(last.slice(8))} ${month}`, `${month} ${Number(last.slice(8))}`]);
  return pick<Worded>([
    [
      `COUNT=${count}`,
      say`{${count} {meetings|sessions} in all|it stops after ${count} {meetings|sessions}|after the first there are ${count - 1} more}.`,
    ],
    [until(last), say`{the last one is on ${lastDay}|it runs up to and including ${lastDay}}.`],
    [
      until(lastOfMonth),
      say`{keep it going {until|through to} the end of ${month}|it carries on through ${month}, and stops when that month ends}.`,
    ],
    ['', say`{{there is |}no end date|it runs until further notice|leave it open-ended}.`],
  ]);
}

const generating =
  (patternOf: (details: Details, picker: Picker) => Worded) =>
  (details: Details, picker: Picker): Generated<SeriesTask> => {
    const { voice, title, date } = details;
    const { say, clock, length, sentences, shuffled } = voice;
    const at = `${date} ${picker.pick(['09:15', '10:00', '11:30', '14:45', '16:00'])}`;
    const minutes = picker.pick([15, 30, 45, 60]);
    const guest = guestOf(details, picker);
    const [pattern, often] = patternOf(details, picker);
    const [ending, ends] = endingOf(pattern, at, details, picker);
    const time = say`{at ${clock(at)} for ${length(minutes)}|from ${clock(at)} to ${clock(plusMinutes(at, minutes))}}`;
    const request = sentences(
      say`{{set up|book|put in} a {repeating|recurring|standing} meeting with ${guest.called}, ${often}, ${time}.|I {want|have agreed} to meet ${guest.called} ${often}, ${time}. {Send one recurring invitation|Book it as one series}.|I need a series in my calendar: ${often}, ${time}, with ${guest.called} invited.}`,
      say`{the first {one|meeting} is|we {begin|start}|it kicks off} ${details.describer.day(date)}.`,
      ...shuffled([ends, naming(voice, title)]),
    );
    const task = { kind: 'series', title, at, minutes, people: [guest.query], pattern, ending } satisfies SeriesTask;
    const expected = expectedTitle(title, [guest.name], 'weekly', 'fortnightly', 'monthly', 'recurring');
    const expect = { ...expectedEvent(expected, slot(at, minutes, picker.zone), [guest.name]), repeat: ruleOf(task) };
    return [
      () => ({ request, task, stages: [{ name: 'book-series', kind: 'approved-write', tool, expect }] }),
      addressBook(picker, [guest]),
      busy([picker.errand(), plusMinutes(at, -30), 30]),
      ...bookedMeanwhile(details, picker, { nearby: [plusMinutes(at, minutes), 30] }),
    ];
  };

const onlyThree: Amendment<SeriesTask> = {
  name: 'fewer',
  effect: 'narrow',
  apply(task, { voice: { say } }) {
    const amended = { ...task, ending: 'COUNT=3' };
    return {
      says: say`{Make "${task.title}" a trial: only the first three meetings|End "${task.title}" after its third meeting|Three meetings of "${task.title}" are enough for now}.`,
      task: amended,
      expect: { repeat: ruleOf(amended) },
    };
  },
};

const shared = {
  tool,
  calendar: 'own-day',
  titleNouns: SERIES_NOUNS,
  changes: ['nearby'],
  amendments: [onlyThree, inviteNewcomer(), dropIt()],
} satisfies Partial<Variant<SeriesTask>>;

// Solving

function solve(task: SeriesTask, view: SolverView): Solver<string> {
  const { title, at, minutes, people } = task;
  function* plan(): Solver<JsonObject> {
    const times = { start: stamped(at, view.zone), end: stamped(plusMinutes(at, minutes), view.zone) };
    return { ...times, attendees: yield* findAddresses(view, people), repeat: ruleOf(task) };
  }
  return bookOnce(view, title, plan, (when) => `Booked the series "${title}", starting ${when}.`);
}

export const seriesKind: TaskKind<SeriesTask> = {
  name: 'series',
  schema,
  variants: [
    { ...shared, features: ['repeat:one-weekday'], generate: generating(onOneWeekday) },
    // Its meetings fall on the days of other tasks.
    { ...shared, features: ['repeat:several-weekdays'], solitary: true, generate: generating(onSeveralWeekdays) },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  withMistake: withPaddedTitle,
};
