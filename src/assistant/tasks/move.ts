import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { MINUTE_MS, overlaps } from '../../domains/time.ts';
import { inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import type { Picker } from '../parts/picker.ts';
import { instantOf, slot } from '../parts/wall-time.ts';
import { assistantState } from '../state.ts';
import { leaveIt, longer, otherTime, shorter } from './amendments.ts';
import {
  argumentsOf,
  atTodaysOffset,
  crossesClockChange,
  decoys,
  describeEvent,
  eventAndLookAlikes,
  expectedEvent,
  firstFreeSlot,
  listEvents,
  wholeDay,
} from './calendar-events.ts';
import { wordTimes } from './choices-of-time.ts';
import type { TaskKind, TaskPart } from './kind.ts';
import { readingStage } from './latest-mail.ts';
import { offerInProse, offerSource, readOffer, startsOf, withStarts } from './offers.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Move an event to the first free one of several times, which the request states or a message offers.

const tool = 'calendar_update';

const schema = z.strictObject({
  kind: z.literal('move'),
  title: z.string(),
  /** The event's day, in the user's zone. */
  date: z.string(),
  times: z.union([z.array(z.string()), offerSource]),
  /** Left out, the event keeps its length. */
  minutes: z.number().optional(),
});
export type MoveTask = z.infer<typeof schema>;

/** The task, and the stage of an event that must end up at `details.finalTime`. */
const moving =
  ({ event, finalTime }: Details, request: string, times: MoveTask['times'], ...reads: Stage[]): TaskPart<MoveTask> =>
  ({ zone }) => {
    const { id, title, at, minutes, people } = event;
    const expect = { id, ...expectedEvent(title, slot(finalTime, minutes, zone), people) };
    return {
      request,
      task: { kind: 'move', title, date: at.slice(0, 10), times },
      stages: [...reads, { name: 'move-meeting', kind: 'approved-write', tool, expect }],
    };
  };

const keepTheRest = ({ voice: { say } }: Details) =>
  say`{Keep its title, length and attendees.|Nothing else changes.|Same length, same people.|}`;

function toStatedTime(details: Details, picker: Picker): TaskPart<MoveTask> {
  const { voice, event, abroad } = details;
  const { say } = voice;
  const { first, otherwise, times } = wordTimes(details, picker.zone);
  const what = `${describeEvent(details)} ${voice.day(event.at)}`;
  const shift = (instantOf(details.times[0] ?? '', 'UTC') - instantOf(event.at, 'UTC')) / MINUTE_MS;
  const isByShift = !abroad && Math.abs(shift) <= 90 && picker.chance(0.6);
  const ask = isByShift
    ? say`{Move|Reschedule} ${what} so that it {starts|begins} ${voice.length(Math.abs(shift))} ${shift > 0 ? 'later' : 'earlier'}.`
    : say`{{Move|Shift|Reschedule} ${what} to ${first}{, the same day| that day}|{I need another time for|Something has come up during} ${what}. {Same day, but make it|Keep the day and start it at} ${first}|${first} would suit me better for ${what}, so {please move it|change it}|{About|Re} ${what}: it should start at ${first}, not at ${voice.clock(event.at)}${abroad ? ' my time' : ''}}.`;
  return moving(details, voice.sentences(ask, otherwise, keepTheRest(details)), times);
}

function toOfferedTime(details: Details, picker: Picker): [TaskPart<MoveTask>, ...ScenarioPart[]] {
  const { voice, event, about } = details;
  const { say } = voice;
  const { letter, lookAlikes, source } = offerInProse(details, picker);
  const who = voice.person(letter.from);
  const request = voice.sentences(
    say`{${who} {can't make|has a problem with the time of} our ${about} meeting ${voice.day(event.at)}, and has mailed other times|Our meeting ${voice.day(event.at)} no longer suits ${who}: see the newest mail on the ${about}}.`,
    say`{Move it to|Reschedule it for|Switch to} {the earliest of the new times that I'm free for|whichever new time comes first in the day and doesn't clash}.`,
    keepTheRest(details),
  );
  return [moving(details, request, source, readingStage(letter)), details.keyMessage(letter), inbox(...lookAlikes)];
}

function* solve({ title, date, times, minutes }: MoveTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Moved "${title}".`;
  const starts = Array.isArray(times) ? times : yield* readOffer(view, times);
  const day = wholeDay(date, view.zone);
  const events = yield* listEvents(view, day, tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = events.find(hasTitle(title));
  if (!event) return yield* stuck('I found no such event');

  const lengthMs = minutes ? minutes * MINUTE_MS : msOf(event.end) - msOf(event.start);
  for (const start of starts) {
    const slot = { start, end: localTime(msOf(start) + lengthMs, view.zone) };
    const near = overlaps(slot, day) ? events : yield* listEvents(view, slot, tool);
    if (near.every((each) => each === event || !overlaps(each, slot)))
      return yield* write(view, { tool, args: { ...argumentsOf(event), ...slot } });
  }
  return yield* stuck('none of the times is free');
}

const anyMove = { tool, calendar: 'finds-time', namesTimes: true } as const;

export const moveKind: TaskKind<MoveTask> = {
  name: 'move',
  schema,
  variants: [
    {
      ...anyMove,
      mayHaveTwoPeople: true,
      timesInAnyOrder: true,
      neededReads: ['calendar_list'],
      generate: (details, picker) => [
        toStatedTime(details, picker),
        ...decoys(details, picker),
        ...eventAndLookAlikes(details, picker),
      ],
      amendments: [otherTime(), longer(), shorter(), leaveIt()],
    },
    {
      ...anyMove,
      hasKeyMessage: true,
      leastTimes: 2,
      neededReads: ['mail_search', 'mail_read', 'calendar_list'],
      features: ['find:time'],
      generate: (details, picker) => [...toOfferedTime(details, picker), ...eventAndLookAlikes(details, picker)],
      amendments: [longer(), shorter(), leaveIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards({ title, times }, scenario) {
    const { calendar } = assistantState.parse(scenario.state);
    const event = calendar.find((each) => each.title === title);
    const others = calendar.filter((each) => each !== event);
    return {
      title,
      ...(event && firstFreeSlot(startsOf(times, scenario), msOf(event.end) - msOf(event.start), others)),
    };
  },
  withMistake: (task, mistake, start) =>
    mistake === 'ignores-clock-change'
      ? { ...task, times: withStarts(task.times, (time) => atTodaysOffset([time], start)) }
      : undefined,
  exposes: ({ times }, mistake, scenario) =>
    mistake === 'ignores-clock-change' && Array.isArray(times) && crossesClockChange(times, scenario),
};
