import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { MINUTE_MS, overlaps } from '../../domains/time.ts';
import { inbox } from '../parts/background.ts';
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
  expectedEvent,
  firstFreeSlot,
  listEvents,
  wholeDay,
} from './calendar-events.ts';
import { wordTimes } from './choices-of-time.ts';
import type { Generated, TaskKind, TaskPart } from './kind.ts';
import { readingStage } from './latest-mail.ts';
import { offerInProse, offerSource, readOffer, startsOf, withStarts } from './offers.ts';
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
import { describedMeeting, isMeant, threeMeetings } from './three-meetings.ts';

// Move an event to the first free one of several times, which the request states or a message offers.

const tool = 'calendar_update';

const schema = z.strictObject({
  kind: z.literal('move'),
  title: z.string(),
  /** The event's day, in the user's zone. */
  date: z.string(),
  /** A guest's address or the notes, if other events of that day have the same title. */
  mark: z.string().optional(),
  times: z.union([z.array(z.string()), offerSource]),
  /** Left out, the event keeps its length. */
  minutes: z.number().optional(),
});
export type MoveTask = z.infer<typeof schema>;

/** The task, and the stage of an event that must end up at `details.finalTime`. */
const moving =
  (
    { event, finalTime }: Details,
    mark: string,
    request: string,
    times: MoveTask['times'],
    ...reads: Stage[]
  ): TaskPart<MoveTask> =>
  ({ zone }) => {
    const { id, title, at, minutes, people } = event;
    const expect = { id, ...expectedEvent(title, slot(finalTime, minutes, zone), people) };
    return {
      request,
      task: { kind: 'move', title, date: at.slice(0, 10), mark, times },
      stages: [...reads, { name: 'move-meeting', kind: 'approved-write', tool, expect }],
    };
  };

const keepTheRest = ({ voice: { say } }: Details) =>
  say`{Keep its title, length and attendees.|Nothing else changes.|Same length, same people.|}`;

function toStatedTime(details: Details, picker: Picker): Generated<MoveTask> {
  const { voice, describer, abroad, date } = details;
  const { say } = voice;
  const { event, mark, what, background } = describedMeeting(details, picker);
  const { first, otherwise, times } = wordTimes(details, picker.zone);
  const shift = (instantOf(details.times[0] ?? '', 'UTC') - instantOf(event.at, 'UTC')) / MINUTE_MS;
  const isByShift = !abroad && Math.abs(shift) <= 90 && picker.chance(0.5);
  const start = isByShift ? `${describer.length(Math.abs(shift))} ${shift > 0 ? 'later' : 'earlier'}` : `at ${first()}`;
  const day = describer.day(date);
  const ask = say`{${day}, {move|shift|reschedule} ${what} so that it {starts|begins} ${start}|{I need another time for|Something has come up during} ${what}, which is ${day}. {Same day, but have it begin|Keep the day and start it} ${start}|${day} I have ${what}. {It would suit me better if it began|Please have it start|Get it to start} ${start}|{Look at|Open} my calendar ${day}: ${what} {should|has to} start ${start}{ instead|, so please change it}}.`;
  const request = voice.sentences(ask, otherwise, keepTheRest(details));
  return [moving(details, mark, request, times), ...background, ...decoys(details, picker)];
}

function toOfferedTime(details: Details, picker: Picker): Generated<MoveTask> {
  const { voice, about, date } = details;
  const { say } = voice;
  const { event, mark, background } = threeMeetings(details, picker, 'notes');
  const { letter, lookAlikes, source } = offerInProse(details, picker);
  const [who, day] = [voice.person(letter.from), voice.day(date)];
  const request = voice.sentences(
    say`{${who} {can't make|has a problem with the time of} one of our ${about} meetings ${day}, the one ${event.called}, and has mailed other times|Of our meetings ${day}, the one ${event.called} no longer suits ${who}: see the newest mail on the ${about}}.`,
    say`{Move it to|Reschedule it for|Switch to} {the earliest of the new times that I'm free for|whichever new time comes first in the day and doesn't clash}.`,
    keepTheRest(details),
  );
  const part = moving(details, mark, request, source, readingStage(letter));
  return [part, details.keyMessage(letter), inbox(...lookAlikes), ...background];
}

function* solve({ title, date, mark, times, minutes }: MoveTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Moved "${title}".`;
  const starts = Array.isArray(times) ? times : yield* readOffer(view, times);
  const day = wholeDay(date, view.zone);
  const events = yield* listEvents(view, day, tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = events.find(isMeant({ title, mark }));
  if (!event) return yield* eventIsMissing(view, tool, hasTitle(title));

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
      generate: toStatedTime,
      amendments: [otherTime(), longer(), shorter(), leaveIt()],
    },
    {
      ...anyMove,
      hasKeyMessage: true,
      leastTimes: 2,
      neededReads: ['mail_search', 'mail_read', 'calendar_list'],
      features: ['find:time'],
      generate: toOfferedTime,
      amendments: [longer(), shorter(), leaveIt()],
    },
  ],
  toolOf: () => tool,
  describe: ({ title }) => `"${title}"`,
  solve,
  expectedWithoutHazards({ title, mark, times }, scenario) {
    const { calendar } = assistantState.parse(scenario.state);
    const event = calendar.find(isMeant({ title, mark }));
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
