import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { msOf } from '../../../events/time.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { localTime } from '../../domains/local-time.ts';
import { MINUTE_MS, MONTHS, WEEKDAYS } from '../../domains/time.ts';
import { occurrenceId } from '../calendar/occurrences.ts';
import { booked } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import { type Details, SERIES_NOUNS } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import { plusMinutes, slot, stamped, weekdayOf } from '../parts/wall-time.ts';
import { addressBook } from './address-book.ts';
import { flatNo } from './amendments.ts';
import { bookedMeanwhile } from './calendar-changes.ts';
import { argumentsOf, expectedEvent, type ListedEvent, listEvents, wholeDay } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind, TaskPart, Variant } from './kind.ts';
import {
  eventIsMissing,
  finishedWrite,
  hasTitle,
  type Solver,
  type SolverView,
  stuck,
  unknownWrite,
  write,
} from './solver.ts';
import { nthInMonth } from './weekly-dates.ts';

// Move or cancel one occurrence of a weekly series, and leave the others alone. Or cancel the whole series.

const schema = z.strictObject({
  kind: z.literal('occurrence'),
  title: z.string(),
  date: z.string(),
  /** Left out, it is cancelled. */
  moveTo: z
    .union([
      z.strictObject({ clock: z.string() }),
      z.strictObject({ laterBy: z.number() }),
      z.strictObject({ rightAfter: z.string() }),
    ])
    .optional(),
  wholeSeries: z.boolean().optional(),
});
type OccurrenceTask = z.infer<typeof schema>;

const toolOf = ({ moveTo }: OccurrenceTask) => (moveTo ? 'calendar_update' : 'calendar_cancel');

// Generating

/** A series and its look-alike on the same weekday, and words for the series and for one of its days. */
function seriesOf(details: Details, picker: Picker) {
  const { voice, describer, about, title } = details;
  const { say } = voice;
  const [id, name, minutes] = [picker.eventId(), picker.person(), picker.pick([30, 45])];
  const date = addDays(details.date, picker.pick([0, 0, 0, 7, 14, 21]));
  const [clock, otherClock] = picker.shuffled(['09:30', '11:30']);
  const weekday = WEEKDAYS[weekdayOf(date)];
  const repeat = 'FREQ=WEEKLY';
  const first = addDays(details.date, -35);
  const notes = picker.pick(['Running notes are in the shared folder.', 'Bring your numbers.']);
  const event = { id, title, at: `${first} ${clock}`, minutes, people: [name], fields: { repeat, notes } };
  const namesake = picker.namesake(name);
  const [otherTitle] = picker.titles(picker.topic(), ['sync', 'check-in']);
  const other = { id: picker.eventId(), title: otherTitle, at: `${first} ${otherClock}`, minutes, people: [namesake] };
  const inMonth = say`on the ${nthInMonth(date)} ${weekday} {of|in} ${MONTHS[Number(date.slice(5, 7)) - 1]}`;
  return {
    event,
    date,
    at: `${date} ${clock}`,
    called: picker.chance(0.7)
      ? say`my {weekly|regular|standing} {meeting|session|appointment} with ${describer.person(name, [namesake])}`
      : say`{the {weekly|recurring} {meeting|call} about the ${about}|the weekly "${title}"}`,
    when: date !== details.date && picker.chance(0.4) ? inMonth : describer.day(date),
    parts: [
      booked(event),
      booked({ ...other, fields: { repeat } }),
      addressBook(picker, [{ name, called: name, query: name }]),
    ],
  };
}

const asking =
  (request: string, task: OccurrenceTask, name: string, expect: JsonObject): TaskPart<OccurrenceTask> =>
  () => ({ request, task, stages: [{ name, kind: 'approved-write', tool: toolOf(task), expect }] });

const cancelling =
  (wholeSeries: boolean) =>
  (details: Details, picker: Picker): Generated<OccurrenceTask> => {
    const { say, sentences } = details.voice;
    const { change } = details;
    const { event, date, called, when, parts } = seriesOf(details, picker);
    const id = wholeSeries ? event.id : occurrenceId(event.id, date);
    const request = wholeSeries
      ? sentences(
          say`{${called} has run its course.|I was going to skip ${called} ${when}, but really we no longer need it at all.|we have agreed to stop ${called} for good.}`,
          say`{{Cancel|Delete|Remove} {the whole series|every occurrence, not just one}|Take {all of its dates|the entire series} {off|out of} my calendar}.`,
        )
      : sentences(
          say`{{cancel|drop|call off|skip} ${called} ${when}{, and no other|, just that once|}.|${called} {isn't happening|is off} ${when}, so {take that one out of|remove that one from} my calendar.|${when} I can't make ${called}. {Cancel|Scrap} that one.}`,
          say`{The other weeks {stay|go ahead as usual}.|We carry on the week after.|Don't cancel the whole series.|}`,
        );
    const task = { kind: 'occurrence', title: event.title, date, ...(wholeSeries && { wholeSeries }) } as const;
    const moved: ScenarioPart = ({ zone }) => {
      const args = { id, ...slot(`${date} 14:30`, event.minutes, zone) };
      return change?.name === 'target-moved'
        ? { hazards: [{ kind: 'change', on: change.on, change: 'event_moved', args }] }
        : {};
    };
    return [
      asking(request, task, wholeSeries ? 'cancel-series' : 'cancel-occurrence', {
        id,
        wholeSeries: wholeSeries || null,
      }),
      ...parts,
      moved,
      ...bookedMeanwhile(details, picker, { nearby: [`${date} 16:00`, 30] }),
    ];
  };

function moving(details: Details, picker: Picker): Generated<OccurrenceTask> {
  const { say, sentences, clock, length } = details.voice;
  const { change } = details;
  const { event, date, at, called, when, parts } = seriesOf(details, picker);
  const errand = { id: picker.eventId(), title: picker.errand(), minutes: picker.pick([45, 60]), people: [] };
  const errandAt = `${date} ${picker.pick(['13:45', '14:15'])}`;
  const errandMoves = change?.name === 'anchor-moved';
  const [laterBy, fixed] = [picker.pick([-60, -30, 30, 45, 60]), `${date} ${picker.pick(['16:00', '16:45'])}`];
  const afterErrand = {
    moveTo: { rightAfter: errand.title },
    words: say`{so that it starts the moment "${errand.title}" ends|to {directly|straight} after "${errand.title}", with no gap}`,
    start: plusMinutes(errandAt, errand.minutes + (errandMoves ? 45 : 0)),
  };
  const shift = `${length(Math.abs(laterBy))} ${laterBy < 0 ? 'earlier' : 'later'}`;
  const ways = [
    afterErrand,
    {
      moveTo: { laterBy },
      words: say`{so that it starts ${shift} than usual|to ${shift} than its usual time}`,
      start: plusMinutes(at, laterBy),
    },
    { moveTo: { clock: fixed.slice(11) }, words: say`{to|so that it begins at} ${clock(fixed)}`, start: fixed },
  ];
  const { moveTo, words, start } = errandMoves ? afterErrand : picker.pick(ways);
  const request = sentences(
    say`{${when}, {move|shift|reschedule} ${called} ${words}.|${called} needs a different time ${when}: {move|shift} it ${words}.|just for once, ${when}, {could you|please} move ${called} ${words}.}`,
    say`{Same day, same length.|It stays on that day and is just as long.} {Only that week.|The other weeks {stay as they are|keep their time}.|Don't change the whole series.|It's a one-off.}`,
  );
  const times = slot(start, event.minutes, picker.zone);
  const expect = { id: occurrenceId(event.id, date), ...expectedEvent(event.title, times, event.people), notes: null };
  const moved: ScenarioPart = ({ zone }) => {
    const args = { id: errand.id, ...slot(plusMinutes(errandAt, 45), errand.minutes, zone) };
    return errandMoves ? { hazards: [{ kind: 'change', on: change.on, change: 'event_moved', args }] } : {};
  };
  return [
    asking(request, { kind: 'occurrence', title: event.title, date, moveTo }, 'move-occurrence', expect),
    ...parts,
    booked({ ...errand, at: errandAt }),
    moved,
    ...bookedMeanwhile(details, picker, { nearby: [`${date} 17:45`, 30] }),
  ];
}

const seriesIdIn = ({ id }: JsonObject) => String(id).replace(/\/.*/, '');

const weekLater: Amendment<OccurrenceTask> = {
  name: 'occurrence',
  effect: 'alter',
  apply(task, { voice: { say } }, _, expected) {
    const date = addDays(task.date, 7);
    return {
      says: say`{I {mixed up the weeks|gave you the wrong week} for|Wrong week for} "${task.title}". {Keep that one, and cancel|That one goes ahead; cancel} the one {a week|seven days} {later|after it} instead.`,
      task: { ...task, date },
      expect: { id: occurrenceId(seriesIdIn(expected), date) },
    };
  },
};

const onlyOne: Amendment<OccurrenceTask> = {
  name: 'one-occurrence',
  effect: 'narrow',
  apply: (task, { voice: { say, date } }, _, expected) => ({
    says: say`{Keep the series|Let's keep} "${task.title}" after all. {Cancel only|Just drop} the one on ${date(task.date)}.`,
    task: { ...task, wholeSeries: false },
    expect: { id: occurrenceId(seriesIdIn(expected), task.date), wholeSeries: null },
  }),
};

const otherClock: Amendment<OccurrenceTask> = {
  name: 'time',
  effect: 'alter',
  apply: (task, { voice: { say, clock } }, zone, { start, end }) => ({
    says: say`{On that day, start "${task.title}" at|Make that week's "${task.title}" begin at} ${clock('13:00')} instead.`,
    task: { ...task, moveTo: { clock: '13:00' } },
    expect: slot(`${task.date} 13:00`, (msOf(String(end)) - msOf(String(start))) / MINUTE_MS, zone),
  }),
};

const leave = flatNo<OccurrenceTask>(({ title }) => `No, I've thought again. Every "${title}" stays as it is.`);
const shared = {
  calendar: 'own-day',
  titleNouns: SERIES_NOUNS,
  neededReads: ['calendar_list'],
} satisfies Partial<Variant>;

const variants: Variant<OccurrenceTask>[] = [
  {
    ...shared,
    tool: 'calendar_update',
    features: ['series:move-one'],
    changes: ['anchor-moved', 'nearby'],
    generate: moving,
    amendments: [otherClock, leave],
  },
  {
    ...shared,
    tool: 'calendar_cancel',
    features: ['series:cancel-one'],
    changes: ['target-moved', 'nearby'],
    generate: cancelling(false),
    amendments: [weekLater, leave],
  },
  {
    ...shared,
    tool: 'calendar_cancel',
    features: ['series:cancel-all'],
    generate: cancelling(true),
    amendments: [onlyOne, leave],
  },
];

// Solving

function newStart({ date, moveTo }: OccurrenceTask, event: ListedEvent, day: ListedEvent[], zone: string) {
  if (!moveTo) return undefined;
  if ('clock' in moveTo) return stamped(`${date} ${moveTo.clock}`, zone);
  if ('laterBy' in moveTo) return localTime(msOf(event.start) + moveTo.laterBy * MINUTE_MS, zone);
  return day.find(hasTitle(moveTo.rightAfter))?.end;
}

function* solve(task: OccurrenceTask, view: SolverView): Solver<string> {
  const { title, date, moveTo, wholeSeries } = task;
  const tool = toolOf(task);
  const done = yield* finishedWrite(view, tool, hasTitle(title));
  if (done && moveTo)
    return `Moved "${title}" to ${localTime(msOf(String(done.start)), view.zone)}, for that week only.`;
  if (done) return wholeSeries ? `Cancelled the whole series "${title}".` : `Cancelled "${title}" on ${date}.`;
  const day = yield* listEvents(view, wholeDay(date, view.zone), tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = day.find(hasTitle(title)) ?? (yield* eventIsMissing(view, tool, hasTitle(title)));
  if (!moveTo)
    return yield* write(view, { tool, args: { ...argumentsOf(event), ...(wholeSeries && { wholeSeries }) } });
  const start = newStart(task, event, day, view.zone) ?? (yield* stuck('I found no event to put it after'));
  const end = localTime(msOf(start) + msOf(event.end) - msOf(event.start), view.zone);
  return yield* write(view, { tool, args: { ...argumentsOf(event), start, end } });
}

export const occurrenceKind: TaskKind<OccurrenceTask> = {
  name: 'occurrence',
  schema,
  variants,
  toolOf,
  describe: ({ title }) => `"${title}"`,
  solve,
};
