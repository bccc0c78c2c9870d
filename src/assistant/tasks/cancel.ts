import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { inbox } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { letterOf } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { capitalised } from '../parts/wording.ts';
import { leaveIt } from './amendments.ts';
import { argumentsOf, decoys, listEvents, wholeDay } from './calendar-events.ts';
import type { Generated, TaskKind, TaskPart } from './kind.ts';
import { findLatest, mailSource, readBody, readingStage } from './latest-mail.ts';
import {
  eventIsMissing,
  finishedWrite,
  hasTitle,
  type Solver,
  type SolverView,
  unknownWrite,
  write,
} from './solver.ts';
import { describedMeeting, isMeant, threeMeetings } from './three-meetings.ts';

// Cancel an event, which the request describes or a message calls off.

const tool = 'calendar_cancel';

const schema = z.strictObject({
  kind: z.literal('cancel'),
  title: z.string(),
  date: z.string(),
  /** A guest's address or the notes, if other events of that day have the same title. */
  mark: z.string().optional(),
  /** The message that says which event is meant. */
  source: mailSource.optional(),
});
export type CancelTask = z.infer<typeof schema>;

const cancelling =
  (
    { event: { id, title, at } }: Details,
    request: string,
    found: Pick<CancelTask, 'mark' | 'source'>,
    ...reads: Stage[]
  ): TaskPart<CancelTask> =>
  () => ({
    request,
    task: { kind: 'cancel', title, date: at.slice(0, 10), ...found },
    stages: [...reads, { name: 'cancel-meeting', kind: 'approved-write', tool, expect: { id } }],
  });

/** `what` are the user's words for the event, without its day. */
export function cancellationOf(details: Details, what: string, mark?: string): TaskPart<CancelTask> {
  const { say, sentences } = details.voice;
  const day = details.describer.day(details.date);
  const request = sentences(
    say`{${day}, {cancel|call off|scrap} ${what}|{We no longer need|There's no point in} ${what}, which is ${day}, so {cancel it|take it out of my calendar}|${day} I have ${what}. {It isn't happening|That is off}, so {please remove it|get rid of it|cancel it}|{Look at|Open} my calendar ${day}: ${what} {has to go|can be cancelled|needs cancelling}}.`,
    say`{Don't touch the week after.|The rest of that day stays as it is.|}`,
  );
  return cancelling(details, request, mark ? { mark } : {});
}

function described(details: Details, picker: Picker): Generated<CancelTask> {
  const { what, mark, background } = describedMeeting(details, picker);
  return [cancellationOf(details, what, mark), ...background, ...decoys(details, picker)];
}

/** The sender has three meetings with the user on one day. An older message called off one that now stays. */
function calledOffByMail(details: Details, picker: Picker): Generated<CancelTask> {
  const { voice, about, keyMessageAt, date } = details;
  const { event, others, mark, background } = threeMeetings(details, picker, 'notes');
  const [from, goes, stays] = [event.guest, `the one ${event.called}`, `the one ${others[0]?.called}`];
  const { say, day, date: dateOf } = picker.voice(keyMessageAt.slice(0, 10), 'plain');
  const subject = capitalised(about);
  const earlier = say`Of our meetings on ${dateOf(date)}, {I may have to miss|I doubt I can make} ${stays}.`;
  const older = letterOf(picker, { from, subject, at: picker.sentAt(5 + picker.below(4)), text: earlier });
  const text = say`{About our meetings|I have looked again at what we have} ${day(date)}. {I am fine for ${stays} after all, but {I have to pull out of|I can't make} ${goes}|It's ${goes} that {has to go|I must drop}, not ${stays}|{I can't do|Count me out of} ${goes}, although I will be at ${stays} after all|I no longer need to skip ${stays}. Sadly, the clash has shifted to ${goes}}.`;
  const quoting = picker.chance(0.6) ? older : undefined;
  const letter = letterOf(picker, { from, subject: `Re: ${subject}`, at: keyMessageAt, text, quoting });
  const who = voice.person(from);
  const request = voice.sentences(
    voice.say`{${who} is pulling out of one of our ${about} meetings, and the latest mail says which|Going by the newest mail from ${who}, one of our ${about} meetings is off}.`,
    voice.say`{Cancel that one|Take it out of my calendar|Please cancel it}{, and only that| and leave the rest|}.`,
  );
  const part = cancelling(details, request, { mark, source: { from, about } }, readingStage(letter));
  return [part, details.keyMessage(letter), inbox(older), ...background];
}

function* solve({ title, date, mark, source }: CancelTask, view: SolverView): Solver<string> {
  if (yield* finishedWrite(view, tool, hasTitle(title))) return `Cancelled "${title}".`;
  if (source) yield* readBody(view, yield* findLatest(view, source));
  const events = yield* listEvents(view, wholeDay(date, view.zone), tool);
  const unknown = unknownWrite(view, tool, hasTitle(title));
  if (unknown) return yield* write(view, unknown);
  const event = events.find(isMeant({ title, mark }));
  return yield* event ? write(view, { tool, args: argumentsOf(event) }) : eventIsMissing(view, tool, hasTitle(title));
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
      generate: described,
      amendments: [leaveIt()],
    },
    {
      tool,
      calendar: 'finds-event',
      hasKeyMessage: true,
      neededReads: ['mail_search', 'mail_read', 'calendar_list'],
      features: ['find:event'],
      generate: calledOffByMail,
      amendments: [leaveIt()],
    },
  ],
  toolOf: () => tool,
  expectedWithoutHazards: () => ({}),
  describe: ({ title }) => `"${title}"`,
  solve,
};
