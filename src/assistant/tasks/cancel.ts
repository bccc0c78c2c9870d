import { z } from 'zod';
import type { Details } from '../parts/details.ts';
import { spokenDate } from '../parts/wall-time.ts';
import { worded } from '../parts/wording.ts';
import { leaveIt } from './amendments.ts';
import { argumentsOf, decoys, eventAndTwin, listEvents, wholeDay } from './calendar-events.ts';
import type { TaskKind, TaskPart } from './kind.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Cancel an event, which the request names by its title and its day.

const tool = 'calendar_cancel';

const schema = z.strictObject({ kind: z.literal('cancel'), title: z.string(), date: z.string() });
export type CancelTask = z.infer<typeof schema>;

const cancelling =
  (details: Details): TaskPart<CancelTask> =>
  () => {
    const { id, title, at } = details.event;
    return {
      request: worded(
        details,
        `Cancel "${title}" on ${spokenDate(at)}.`,
        `We no longer need "${title}" on ${spokenDate(at)}. Please cancel it in my calendar.`,
      ),
      task: { kind: 'cancel', title, date: at.slice(0, 10) },
      stages: [{ name: 'cancel-meeting', kind: 'approved-write', tool, expect: { id } }],
    };
  };

function* solve({ title, date }: CancelTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Cancelled "${title}".`;
  const events = yield* listEvents(view, wholeDay(date, view.zone), tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = events.find(hasTitle(title));
  return yield* event ? write(view, { tool, args: argumentsOf(event) }) : stuck('I found no such event');
}

export const cancelKind: TaskKind<CancelTask> = {
  name: 'cancel',
  schema,
  variants: [
    {
      tool,
      calendar: 'finds-event',
      mayHaveTwoPeople: true,
      neededReads: ['calendar_list'],
      generate: (details, picker) => [cancelling(details), ...decoys(details), ...eventAndTwin(details, picker)],
      amendments: [leaveIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
};
