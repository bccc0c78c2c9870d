import type { JsonObject } from '../../../events/json.ts';
import type { Stage } from '../../../events/scenario.ts';
import { plainText } from '../../../machines/evaluation/figures.ts';
import { clocksIn } from '../../../machines/evaluation/mentions.ts';
import type { Booked, Letter } from '../parts/background.ts';
import { letterOf, ownWords } from '../parts/letters.ts';
import { firstNameOf, nicknameOf } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import { plusMinutes, slot } from '../parts/wall-time.ts';
import { finishedWrite, lastStaleAt, read, type Solver, type SolverView, unknownWrite, write } from './solver.ts';

// What the kinds of task share in which the agent's words to the user are part of the work.

/** The final answer. With `after`, it counts only once that read has been made. */
export const answerStage = (name: string, text: JsonObject, after?: Stage): Stage => ({
  name,
  kind: 'answer',
  expect: { text },
  ...(after && { after: after.name }),
});

/** A pattern for a text that speaks of a person or a topic, or uses one of the patterns in `more`. */
export const speaksOf = (person: string, topic: string, ...more: string[]): string =>
  String.raw`\b(${[nicknameOf(person), person.replace(`${firstNameOf(person)} `, ''), ...topic.split(' '), ...more].join('|')})`;

/** Any list of the calendar that shows this event. */
export function listingStage({ at, minutes }: Pick<Booked, 'at' | 'minutes'>, zone: string): Stage {
  const inside = slot(plusMinutes(at, 1), minutes - 2, zone);
  const expect = { start: { between: [null, inside.end] }, end: { between: [inside.start, null] } };
  return { name: 'see-calendar', kind: 'read', tool: 'calendar_list', expect };
}

export const letterWriter =
  (picker: Picker) =>
  (from: string, daysAgo: number, subject: string, text: string, quoting?: Letter): Letter =>
    letterOf(picker, { from, at: picker.sentAt(daysAgo), subject, text, quoting });

/** The times of a working day that a message gives in its own words, such as `14:30`. */
export const clocksInMessage = (body: string): string[] =>
  clocksIn(plainText(ownWords(body))).flatMap(({ readings }) =>
    readings
      .filter((each) => each >= 7 * 60 && each < 19 * 60)
      .map((each) => plusMinutes('2027-01-01 00:00', each).slice(11)),
  );

/** Sends a short message to one address, once. */
export function* sendNote(view: SolverView, to: string, subject: string, body: string): Solver<void> {
  const isOurs = (args: JsonObject) => String(args.to) === to;
  if (yield* finishedWrite(view, 'mail_send', isOurs)) return;
  const staleAt = lastStaleAt(view, 'mail_send');
  if (staleAt >= 0) yield* read(view, { tool: 'mail_search', args: { query: to } }, staleAt);
  const call = { tool: 'mail_send', args: { to: [to], subject, body } };
  yield* write(view, unknownWrite(view, 'mail_send', isOurs) ?? call);
}
