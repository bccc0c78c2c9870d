import { z } from 'zod';
import { WEEKDAYS } from '../../domains/time.ts';
import { recurring } from '../parts/background.ts';
import { cityOf, spokenClock } from '../parts/wall-time.ts';
import { capitalised, type RequestStyle, worded } from '../parts/wording.ts';
import { dropIt, otherTitle } from './amendments.ts';
import type { Amendment, TaskKind, TaskPart } from './kind.ts';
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

// Set up a schedule that runs once a week.

const tool = 'schedule_create';

const schema = z.strictObject({
  kind: z.literal('schedule'),
  title: z.string(),
  cron: z.string(),
  timezone: z.string(),
});
export type ScheduleTask = z.infer<typeof schema>;

/** `day` counts from Sunday, and `clock` is like `09:30`. */
const cronOf = (day: number, clock: string) => `${Number(clock.slice(3))} ${Number(clock.slice(0, 2))} * * ${day}`;

export const weekly =
  (options: RequestStyle & { title: string; day: number; clock: string }): TaskPart<ScheduleTask> =>
  ({ zone }) => {
    const { title, day, clock, abroad } = options;
    const when = { cron: cronOf(day, clock), timezone: abroad ?? zone };
    const every = `every ${WEEKDAYS[day]} at ${spokenClock(clock)} ${abroad ? cityOf(abroad) : 'my'} time`;
    const ask = worded(
      options,
      `Set up a recurring schedule, "${title}", for ${every}.`,
      `I'd like a recurring schedule called "${title}" that runs ${every}.`,
    );
    return {
      request: ask + (abroad ? ` Set it in ${cityOf(abroad)}'s time zone, not mine.` : ''),
      task: { kind: 'schedule', title, ...when },
      stages: [{ name: 'create-schedule', kind: 'approved-write', tool, expect: { title, ...when } }],
    };
  };

const otherDay: Amendment<ScheduleTask> = {
  name: 'time',
  effect: 'alter',
  apply(task, details) {
    const [day, clock] = [(details.day % 5) + 1, '11:45'];
    const cron = cronOf(day, clock);
    const says = `Run "${task.title}" every ${WEEKDAYS[day]} at ${spokenClock(clock)} instead.`;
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
      generate: (details) => [
        weekly(details),
        recurring(`${capitalised(details.about)} timesheet`, cronOf(details.day, details.clock)),
      ],
      amendments: [otherDay, otherTitle(), dropIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards: ({ title, cron }) => ({ title, cron }),
};
