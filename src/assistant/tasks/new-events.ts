import type { JsonObject } from '../../../events/json.ts';
import { msOf } from '../../../events/time.ts';
import { localTime } from '../../domains/local-time.ts';
import { isDate } from '../../domains/time.ts';
import { addressOf, withAddress } from '../parts/background.ts';
import type { Task } from '../parts/compose.ts';
import type { Voice } from '../parts/voice.ts';
import { otherTitle } from './amendments.ts';
import { listEvents, wholeDay } from './calendar-events.ts';
import type { AgentMistake, Amendment } from './kind.ts';
import { finishedWrite, hasTitle, type Solver, type SolverView, unknownWrite, write } from './solver.ts';

// What the kinds of task share that book one new event in the office setting.

const tool = 'calendar_create';

/** A title with or without quotes. Without them it ends its sentence, so that it is clear where it stops. */
export function naming({ say }: Voice, title: string): string {
  const rejected = title.replace(/\S+$/, say`{chat|catch-up|huddle|update}`);
  const plainly = say`{{call it|name it|the title {is|should be}|title:|put it down as|it goes in as|it should {show|appear} as|use the title} {"${title}"|${title}}|{use|I'd like} {"${title}"|'${title}'} as the {title|name}}`;
  const rightFirst = say`{"${title}" {is a better name for it than|beats, as a title,} "${rejected}"|call it "${title}", {since|as} "${rejected}" {is too vague|would mislead people}|the title is "${title}" (it was "${rejected}" in my notes)}`;
  const rightLast = say`{call it "${rejected}", or no, "${title}" {is clearer|says it better}|I {was going to call it|first named it} "${rejected}", but let's go with "${title}"|the title "${rejected}" is {taken|worn out}, so make it "${title}"}`;
  return say`{${plainly}|${plainly}|${plainly}|${rightFirst}|${rightLast}}.`;
}

/** Books an event once. `plan` works out its details, and `done` words the answer from them. */
export function* bookOnce(
  view: SolverView,
  title: string,
  plan: () => Solver<JsonObject>,
  done: (when: string) => string,
): Solver<string> {
  const args = yield* finishedWrite(view, tool, hasTitle(title));
  const start = String(args?.start);
  if (args) return done(isDate(start) ? start : localTime(msOf(start), view.zone));
  const unknown = unknownWrite(view, tool, hasTitle(title));
  const wanted = unknown?.args ?? { title, ...(yield* plan()) };
  // After stale data, the calendar takes a write only once its time has been read again.
  const first = String(wanted.start);
  const date = isDate(first) ? first : localTime(msOf(first), view.zone).slice(0, 10);
  yield* listEvents(view, wholeDay(date, view.zone), tool);
  return yield* write(view, { tool, args: wanted });
}

export const inviteNewcomer = <T extends Task & { title: string; people: string[] }>(): Amendment<T> => ({
  name: 'attendee-added',
  effect: 'alter',
  apply: (task, { voice: { say }, newcomer }, _, { attendees }) => ({
    says: say`{${withAddress(newcomer)} should be {invited|on the invitation} too|Add ${withAddress(newcomer)} to the guests|I forgot ${withAddress(newcomer)}, who {also needs|should also get} an invitation} {for|on} "${task.title}". {The time stays.|Keep the time as it is.}`,
    task: { ...task, people: [...task.people, addressOf(newcomer)] },
    expect: { attendees: [attendees ?? [], addressOf(newcomer)].flat().sort() },
  }),
});

/** The new title may have the same words added as the old one. */
export const renamed = <T extends Task & { title: string }>(): Amendment<T> => ({
  ...otherTitle(),
  apply(task, details, zone, expected) {
    const title = { ...Object(expected.title), like: details.otherTitle };
    return { ...otherTitle<T>().apply(task, details, zone, expected), expect: { title } };
  },
});

export const withPaddedTitle = <T extends Task & { title: string }>(task: T, mistake: AgentMistake): T | undefined =>
  mistake === 'pads-title' ? { ...task, title: `${task.title} (may be cancelled)` } : undefined;
