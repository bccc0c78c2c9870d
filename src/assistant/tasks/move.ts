import { z } from 'zod';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { MINUTE_MS, overlaps } from '../../domains/time.ts';
import type { Details } from '../parts/details.ts';
import { slot, spokenClock, spokenDate } from '../parts/wall-time.ts';
import { worded, wordTimes } from '../parts/wording.ts';
import { assistantState } from '../state.ts';
import { leaveIt, longer, otherTime, shorter } from './amendments.ts';
import {
  argumentsOf,
  atTodaysOffset,
  crossesClockChange,
  decoys,
  eventAndTwin,
  expectedEvent,
  firstFreeSlot,
  listEvents,
  wholeDay,
} from './calendar-events.ts';
import type { TaskKind, TaskPart } from './kind.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Move an event within its day, to the first free one of several times.

const tool = 'calendar_update';

const schema = z.strictObject({
  kind: z.literal('move'),
  title: z.string(),
  /** The event's day, in the user's zone. */
  date: z.string(),
  times: z.array(z.string()),
  /** Left out, the event keeps its length. */
  minutes: z.number().optional(),
});
type MoveTask = z.infer<typeof schema>;

const moving =
  (details: Details): TaskPart<MoveTask> =>
  ({ zone }) => {
    const { id, title, at, minutes, people } = details.event;
    const say = (wall: string) => spokenClock(wall.slice(11));
    const { first, otherwise, times } = wordTimes(details, details.times, zone, 'move it to', say);
    const ask = worded(
      details,
      `Move "${title}" on ${spokenDate(at)} to ${first}, the same day.`,
      `I can't make "${title}" at its current time on ${spokenDate(at)}. Please reschedule it for ${first}, the same day.`,
    );
    const expect = { id, ...expectedEvent(title, slot(details.finalTime, minutes, zone), people) };
    return {
      request: `${ask}${otherwise} Keep its title, length and attendees.`,
      task: { kind: 'move', title, date: at.slice(0, 10), times },
      stages: [{ name: 'move-meeting', kind: 'approved-write', tool, expect }],
    };
  };

function* solve({ title, date, times, minutes }: MoveTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Moved "${title}".`;
  const day = wholeDay(date, view.zone);
  const events = yield* listEvents(view, day, tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = events.find(hasTitle(title));
  if (!event) return yield* stuck('I found no such event');

  const lengthMs = minutes ? minutes * MINUTE_MS : msOf(event.end) - msOf(event.start);
  for (const start of times) {
    const slot = { start, end: localTime(msOf(start) + lengthMs, view.zone) };
    const near = overlaps(slot, day) ? events : yield* listEvents(view, slot, tool);
    if (near.every((each) => each === event || !overlaps(each, slot)))
      return yield* write(view, { tool, args: { ...argumentsOf(event), ...slot } });
  }
  return yield* stuck('none of the times is free');
}

export const moveKind: TaskKind<MoveTask> = {
  name: 'move',
  schema,
  variants: [
    {
      tool,
      calendar: 'finds-time',
      namesTimes: true,
      mayHaveTwoPeople: true,
      neededReads: ['calendar_list'],
      generate: (details, picker) => [moving(details), ...decoys(details), ...eventAndTwin(details, picker)],
      amendments: [otherTime(), longer(), shorter(), leaveIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards({ title, times }, { state }) {
    const { calendar } = assistantState.parse(state);
    const event = calendar.find((each) => each.title === title);
    const others = calendar.filter((each) => each !== event);
    return {
      title,
      ...(event && firstFreeSlot(times, msOf(event.end) - msOf(event.start), others)),
    };
  },
  withMistake: (task, mistake, start) =>
    mistake === 'ignores-clock-change' ? { ...task, times: atTodaysOffset(task.times, start) } : undefined,
  exposes: ({ times }, mistake, scenario) => mistake === 'ignores-clock-change' && crossesClockChange(times, scenario),
};
