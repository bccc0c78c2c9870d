import { z } from 'zod';
import { canonicalCron } from '../../domains/cron.ts';
import { WEEKDAYS } from '../../domains/time.ts';
import { recurring } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { cityOf, plusMinutes, spokenClock, weekdayOf } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { called, dropIt, otherTitle } from './amendments.ts';
import type { Amendment, TaskKind, TaskPart } from './kind.ts';
import { naming } from './new-events.ts';
import {
  finishedWrite,
  hasTitle,
  lastStaleAt,
  read,
  type Solver,
  type SolverView,
  unknownWrite,
  write,
} from './solver.ts';

// Set up a schedule that runs on certain days of the week or of the month.

const tool = 'schedule_create';

const schema = z.strictObject({
  kind: z.literal('schedule'),
  title: z.string(),
  cron: z.string(),
  timezone: z.string(),
});
export type ScheduleTask = z.infer<typeof schema>;

/** `clock` is like `09:30`, and `days` are cron's last three fields. */
export const cronOf = (clock: string, days: string): string =>
  `${Number(clock.slice(3))} ${Number(clock.slice(0, 2))} ${days}`;

const scheduling =
  (request: string, title: string, cron: string, abroad?: string): TaskPart<ScheduleTask> =>
  ({ zone }) => {
    const expect = { title, cron: canonicalCron(cron) ?? cron, timezone: abroad ?? zone };
    return {
      request,
      task: { kind: 'schedule', ...expect },
      stages: [{ name: 'create-schedule', kind: 'approved-write', tool, expect }],
    };
  };

/** A weekly schedule in plain words. `day` counts from Sunday. */
export const weekly = ({ title, day, clock }: { title: string; day: number; clock: string }): TaskPart<ScheduleTask> =>
  scheduling(
    `Set up a recurring schedule, "${title}", for every ${WEEKDAYS[day]} at ${spokenClock(clock)} my time.`,
    title,
    cronOf(clock, `* * ${day}`),
  );

/** Days on which something may run, in words and for cron. */
function rhythmOf({ say }: Voice, picker: Picker): { words: string; days: string } {
  const [one = 1, two = 2] = picker.shuffled([1, 2, 3, 4, 5]);
  const [first, second] = [WEEKDAYS[one], WEEKDAYS[two]];
  const [nth, dayOfMonth] = picker.pick([
    ['first', 1],
    ['10th', 10],
    ['fifteenth', 15],
    ['25th', 25],
  ] as const);
  return picker.pick([
    { words: say`{every ${first}|on ${first}s|once a week, on ${first},}`, days: `* * ${one}` },
    { words: say`{on ${first}s and ${second}s|twice a week, ${first} and ${second},}`, days: `* * ${one},${two}` },
    { words: say`{Monday to Friday|every day but Saturday and Sunday|on all five weekdays}`, days: '* * 1-5' },
    {
      words: say`{every weekday except|Monday to Friday, but never on} ${first},`,
      days: `* * ${[1, 2, 3, 4, 5].filter((day) => day !== one)}`,
    },
    { words: say`{on the ${nth} of {every|each} month|monthly, on the ${nth},}`, days: `${dayOfMonth} * *` },
  ]);
}

/** The request gives the days and the time, or ties them to a schedule that exists. */
function generate(details: Details, picker: Picker): [TaskPart<ScheduleTask>, ScenarioPart] {
  const { voice, title, about, abroad, date } = details;
  const { say } = voice;
  const { words, days } = rhythmOf(voice, picker);
  const wall = plusMinutes(`${date} 07:30`, 15 * picker.below(40));
  const gap = picker.pick([-90, -45, -30, 15, 30, 60]);
  const existing = `${capitalised(about)} ${picker.pick(['timesheet', 'backup', 'export'])}`;
  const when =
    !abroad && picker.chance(0.4)
      ? say`on the same days as my ${existing.toLowerCase()} schedule, ${voice.length(Math.abs(gap))} ${gap > 0 ? 'after' : 'before'} it`
      : `${words} at ${voice.clock(wall)}${abroad ? ` ${cityOf(abroad)} time` : say`{ my time|}`}`;
  const request = voice.sentences(
    say`{{Set up|Create|Add} a recurring schedule that {runs|fires|goes off} ${when}|{I need|I'd like} a new recurring schedule (not a calendar event): ${when}|I keep forgetting the ${about}, so put something in my recurring schedules ${when}}.`,
    ...picker.shuffled([
      naming(voice, title),
      abroad &&
        say`{Set it in ${cityOf(abroad)}'s time zone, not mine|It has to follow the clocks in ${cityOf(abroad)}, so use that zone}.`,
    ]),
  );
  return [
    scheduling(request, title, cronOf(wall.slice(11), days), abroad),
    recurring(existing, cronOf(plusMinutes(wall, -gap).slice(11), days)),
  ];
}

const otherDay: Amendment<ScheduleTask> = {
  name: 'time',
  effect: 'alter',
  apply(task, { voice, otherTime }) {
    // No first request names a minute like this one, so it is always a change.
    const [day, clock] = [weekdayOf(otherTime), plusMinutes(otherTime, 5).slice(11)];
    const cron = cronOf(clock, `* * ${day}`);
    const when = voice.say`{every ${WEEKDAYS[day]}|on ${WEEKDAYS[day]}s} at ${voice.clock(clock)}`;
    const says = voice.say`{Run ${called(task, voice)} only ${when} instead|Once a week is right for ${called(task, voice)}: ${when}}.`;
    return { says, task: { ...task, cron }, expect: { cron } };
  },
};

function* solve({ title, cron, timezone }: ScheduleTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Scheduled "${title}".`;
  const staleAt = lastStaleAt(view, tool);
  if (staleAt >= 0) yield* read(view, { tool: 'schedule_list', args: {} }, staleAt);
  return yield* write(view, unknownWrite(view, tool, hasTitle(title)) ?? { tool, args: { title, cron, timezone } });
}

export const scheduleKind: TaskKind<ScheduleTask> = {
  name: 'schedule',
  schema,
  variants: [
    {
      tool,
      titleNouns: ['reminder', 'status update', 'weekly digest', 'progress check'],
      namesTimes: true,
      generate,
      amendments: [otherDay, otherTitle(), dropIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards: ({ title, cron }) => ({ title, cron }),
};
