import { z } from 'zod';
import type { JsonObject } from '../../../events/json.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { type Interval, MONTHS } from '../../domains/time.ts';
import { inbox } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { letterOf, ownWords } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { spokenDate, weekdayOf } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { dropIt } from './amendments.ts';
import { expectedTitle } from './calendar-events.ts';
import type { Amendment, Generated, TaskKind, Variant } from './kind.ts';
import { findLatest, mailSource, readBody, readingStage } from './latest-mail.ts';
import { bookOnce, naming, withPaddedTitle } from './new-events.ts';
import { type Solver, type SolverView, stuck } from './solver.ts';

// Book one all-day event, for days that the request states or that someone's latest message gives.

const tool = 'calendar_create';

const schema = z.strictObject({
  kind: z.literal('all-day'),
  title: z.string(),
  /** The first day and the last, or the message that gives them. */
  days: z.union([z.strictObject({ start: z.string(), end: z.string() }), mailSource]),
  /** Days to add at the start and at the end, or to take off. */
  earlierBy: z.number().optional(),
  longerBy: z.number().optional(),
});
type AllDayTask = z.infer<typeof schema>;

// Generating

const COUNTS = ['', 'one', 'two', 'three', 'four'];

const bookingStage = (title: string, start: string, end: string) =>
  ({
    name: 'book-all-day',
    kind: 'approved-write',
    tool,
    expect: { title: expectedTitle(title, [], 'all day'), start, end, attendees: [] as string[] },
  }) as const;

const howToBook = (voice: Voice, title: string) =>
  voice.shuffled([naming(voice, title), voice.say`{{Invite nobody|No guests|It's just for me}.|}`]);

/** Two to four working days in a row, well after the days of other tasks. */
function laterDays({ date }: Details, { below }: Picker) {
  const count = 2 + below(3);
  const start = addDays(date, 22 - weekdayOf(date) + below(6 - count));
  return { start, end: addDays(start, count - 1), count };
}

function stated(details: Details, picker: Picker): Generated<AllDayTask> {
  const { voice, describer, title } = details;
  const { say, sentences } = voice;
  const isOneDay = picker.chance(0.4);
  const { start, end, count } = isOneDay
    ? { start: details.date, end: details.date, count: 1 }
    : laterDays(details, picker);
  const [first, last] = [start, end].map(spokenDate);
  const days = picker.pick(
    isOneDay
      ? [() => say`{all day|for the whole day} ${describer.day(start, { staysEmpty: true })}`]
      : [
          () => say`for ${COUNTS[count]} days, starting ${describer.day(start)}`,
          () => say`for ${COUNTS[count]} days, the last of which is ${describer.day(end)}`,
          () => say`from ${first}, with my last day away ${describer.day(end)}`,
          () =>
            say`{from ${first} {through|up to and including} ${last}|from ${first}, and back at my desk on the morning after ${last}}`,
        ],
  )();
  const request = sentences(
    say`{I'm|I will be} {away|out of the office|tied up|off site} ${days}.`,
    say`{{put|mark|block} that in my calendar as {one|a single} all-day {event|entry}.|{add|make} one all-day {event|entry} that covers it.|I need {one|a single} calendar entry for it, all-day, with no times.}`,
    ...howToBook(voice, title),
  );
  const task = { kind: 'all-day', title, days: { start, end } } as const;
  return [() => ({ request, task, stages: [bookingStage(title, start, end)] }), () => ({ setting: 'office' })];
}

/** These come with a date that is none of the event's. */
const DEADLINES = ['Please register by', 'Slides are due by', 'Hotel rooms must be claimed by'];

/** The days that the user wants, against those of the event. */
const STAYS: { earlierBy: number; longerBy: number; words: (voice: Voice) => string }[] = [
  {
    earlierBy: 0,
    longerBy: 0,
    words: ({ say }) => say`{every day of it|the whole of it|its days, but no travel days,}`,
  },
  {
    earlierBy: 1,
    longerBy: 0,
    words: ({ say }) =>
      say`{its days and the day before, when I travel,|the whole of it, plus one day ahead of it to get there,}`,
  },
  {
    earlierBy: 0,
    longerBy: 1,
    words: ({ say }) =>
      say`{its days and the day after, when I travel home,|the whole of it, plus one more day to recover,}`,
  },
  {
    earlierBy: -1,
    longerBy: 0,
    words: ({ say }) => say`{all of it but the opening day, which I'm skipping,|its second day through its last}`,
  },
  {
    earlierBy: 0,
    longerBy: -1,
    words: ({ say }) => say`{all of it but the closing day, which I'm skipping,|its days except the last}`,
  },
];

function fromMail(details: Details, picker: Picker): Generated<AllDayTask> {
  const { voice, about, title } = details;
  const { start, end, count } = laterDays(details, picker);
  const from = picker.person();
  const { say, shuffled } = picker.voice(picker.today, 'plain');
  const lasting = (first: string) => {
    const [one, last] = [first, addDays(first, count - 1)].map(spokenDate);
    return say`{We open on ${one} and {close|finish} on ${last}.|It runs for ${COUNTS[count]} days from ${one}.|The final day is ${last}, and the first is ${one}.|Day one is ${one}, and it lasts ${COUNTS[count]} days in all.}`;
  };
  const subject = `${capitalised(about)} event`;
  const older = letterOf(picker, { from, at: picker.sentAt(6), subject, text: lasting(addDays(start, 7)) });
  const news = shuffled([lasting(start), `${picker.pick(DEADLINES)} ${spokenDate(addDays(start, -7))}.`]);
  const text = [
    say`{The venue fell through, so the dates have changed.|Scrap the dates I sent.|New plan!}`,
    ...news,
  ].join(' ');
  const quoting = picker.chance(0.6) ? older : undefined;
  const latest = letterOf(picker, { from, at: picker.sentAt(2), subject: `Re: ${subject}`, text, quoting });
  const other = { from: picker.namesake(from), at: picker.sentAt(1), subject: `Another ${about} course` };

  const who = voice.person(from);
  const { words, earlierBy, longerBy } = picker.pick(STAYS);
  const booking = bookingStage(title, addDays(start, -earlierBy), addDays(end, longerBy));
  const request = voice.sentences(
    voice.say`{${who} {mailed|sent} me the dates of the ${about} event.|I'm going to the ${about} event that ${who} wrote about.|the days of the ${about} event are in my mail, from ${who}.}`,
    voice.say`{block|mark} ${words(voice)} as {one|a single} all-day calendar {event|entry}.`,
    ...howToBook(voice, title),
  );
  const task = { kind: 'all-day', title, days: { from, about }, earlierBy, longerBy } as const;
  return [
    () => ({ request, task, stages: [readingStage(latest), booking] }),
    details.keyMessage(latest),
    inbox(older, letterOf(picker, { ...other, text: lasting(addDays(start, 14)) })),
    () => ({ setting: 'office' }),
  ];
}

const oneDayMore: Amendment<AllDayTask> = {
  name: 'longer',
  effect: 'alter',
  apply: (task, { voice: { say } }, _, { end }) => ({
    says: say`{Let "${task.title}" end one day later|Add one more day at the end of "${task.title}"|"${task.title}" should run for one more day}, {weekend or not|even if that falls on a weekend}.`,
    task: { ...task, longerBy: (task.longerBy ?? 0) + 1 },
    expect: { end: addDays(String(end), 1) },
  }),
};

const shared = {
  tool,
  calendar: 'own-day',
  titleNouns: ['offsite', 'workshop', 'retreat', 'visit', 'forum'],
  amendments: [oneDayMore, dropIt()],
} satisfies Partial<Variant<AllDayTask>>;

// Solving

/** The first day and the last that a message of the date `written` gives. */
function daysIn(body: string, written: string): Interval | undefined {
  const [text = ''] = /(We open|It runs|The final day|Day one)[^.]*/.exec(ownWords(body)) ?? [];
  const [start, second] = [...text.matchAll(/day (\d+) ([A-Z]\w+)/g)]
    .map(([, day = '', month = '']) => `${String(MONTHS.indexOf(month) + 1).padStart(2, '0')}-${day.padStart(2, '0')}`)
    .map((day) => `${Number(written.slice(0, 4)) + Number(day < written.slice(5, 10))}-${day}`)
    .sort();
  const count = COUNTS.findLastIndex((word) => word !== '' && text.includes(`${word} days`));
  return start ? { start, end: count > 0 ? addDays(start, count - 1) : (second ?? start) } : undefined;
}

function solve({ title, days, earlierBy = 0, longerBy = 0 }: AllDayTask, view: SolverView): Solver<string> {
  function* findDays(): Solver<Interval> {
    if ('start' in days) return days;
    const heading = yield* findLatest(view, days);
    return daysIn(yield* readBody(view, heading), heading.date) ?? (yield* stuck('the message gives no dates'));
  }
  function* plan(): Solver<JsonObject> {
    const { start, end } = yield* findDays();
    return { start: addDays(start, -earlierBy), end: addDays(end, longerBy), attendees: [] };
  }
  return bookOnce(view, title, plan, () => `Booked "${title}" as one all-day event.`);
}

export const allDayKind: TaskKind<AllDayTask> = {
  name: 'all-day',
  schema,
  variants: [
    { ...shared, generate: stated },
    {
      ...shared,
      features: ['find:days'],
      hasKeyMessage: true,
      neededReads: ['mail_search', 'mail_read'],
      generate: fromMail,
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  withMistake: withPaddedTitle,
};
