import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { booked, inbox } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { letterOf } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { plusDays } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { leaveIt } from './amendments.ts';
import { argumentsOf, decoys, describeEvent, eventAndLookAlikes, listEvents, wholeDay } from './calendar-events.ts';
import type { TaskKind, TaskPart } from './kind.ts';
import { findLatest, mailSource, readBody, readingStage } from './latest-mail.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, stuck, unknownWrite, write } from './solver.ts';

// Cancel an event, which the request describes or a message calls off.

const tool = 'calendar_cancel';

const schema = z.strictObject({
  kind: z.literal('cancel'),
  title: z.string(),
  date: z.string(),
  /** The message that says which event is meant. */
  source: mailSource.optional(),
});
export type CancelTask = z.infer<typeof schema>;

const cancelling =
  (
    { event: { id, title, at } }: Details,
    request: string,
    source?: CancelTask['source'],
    ...reads: Stage[]
  ): TaskPart<CancelTask> =>
  () => ({
    request,
    task: { kind: 'cancel', title, date: at.slice(0, 10), ...(source && { source }) },
    stages: [...reads, { name: 'cancel-meeting', kind: 'approved-write', tool, expect: { id } }],
  });

export function describedCancellation(details: Details, picker: Picker): TaskPart<CancelTask> {
  const { voice, date } = details;
  const { say } = voice;
  const what = `${describeEvent(details)} ${voice.day(date)}`;
  const ask = say`{{Cancel|Call off|Scrap} ${what}|{We no longer need|There's no point in} ${what}, so {cancel it|take it out of my calendar}|${what} {isn't happening|is off}. {Please remove it|Get rid of it|Cancel it}}.`;
  const kept = say`{The one on ${voice.date(plusDays(date, 7))} {stays|still goes ahead}|Don't touch the one a week after it|The rest of that day stays as it is}.`;
  return cancelling(details, voice.sentences(ask, picker.chance(0.6) && kept));
}

/** The sender has two meetings with the user on one day. An older message called off the one that now stays. */
function calledOffByMail(details: Details, picker: Picker): [TaskPart<CancelTask>, ...ScenarioPart[]] {
  const { voice, about, event, otherTitle, keyMessageAt, date } = details;
  const [from = ''] = event.people;
  const other = { ...event, id: picker.eventId(), title: otherTitle, at: details.onTheDay('10:15') };
  const [goes, stays] = [event, other].map(({ title }) => title.slice(about.length + 1));
  const { say, day, date: dateOf } = picker.voice(keyMessageAt.slice(0, 10), 'plain');
  const subject = capitalised(about);
  const earlier = say`{I may have to miss|I doubt I can make} our ${stays} on ${dateOf(date)}.`;
  const older = letterOf(picker, { from, subject, at: picker.sentAt(5 + picker.below(4)), text: earlier });
  const text = say`{About our two meetings|I have looked again at what we have} ${day(date)}. {The ${stays} is fine after all, but {I have to pull out of|I can't make} the ${goes}|It's the ${goes} that {has to go|I must drop}, not the ${stays}|{I can't do|Count me out of} the ${goes}, although I will be at the ${stays} after all}.`;
  const quoting = picker.chance(0.6) ? older : undefined;
  const letter = letterOf(picker, { from, subject: `Re: ${subject}`, at: keyMessageAt, text, quoting });
  const who = voice.person(from);
  const request = voice.sentences(
    voice.say`{${who} is pulling out of one of our ${about} meetings, and the latest mail says which|Going by the newest mail from ${who}, one of our ${about} meetings is off}.`,
    voice.say`{Cancel that one|Take it out of my calendar|Please cancel it}{, and only that| and leave the rest|}.`,
  );
  return [
    cancelling(details, request, { from, about }, readingStage(letter)),
    details.keyMessage(letter),
    inbox(older),
    booked(other),
  ];
}

function* solve({ title, date, source }: CancelTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Cancelled "${title}".`;
  if (source) yield* readBody(view, yield* findLatest(view, source));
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
      generate: (details, picker) => [
        describedCancellation(details, picker),
        ...decoys(details, picker),
        ...eventAndLookAlikes(details, picker),
      ],
      amendments: [leaveIt()],
    },
    {
      tool,
      calendar: 'finds-event',
      hasKeyMessage: true,
      neededReads: ['mail_search', 'mail_read', 'calendar_list'],
      features: ['find:event'],
      generate: (details, picker) => [...calledOffByMail(details, picker), ...eventAndLookAlikes(details, picker)],
      amendments: [leaveIt()],
    },
  ],
  toolOf: () => tool,
  expectedWithoutHazards: () => ({}),
  describe: ({ title }) => `"${title}"`,
  solve,
};
