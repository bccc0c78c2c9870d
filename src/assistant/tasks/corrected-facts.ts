import { plainText } from '../../../machines/evaluation/figures.ts';
import { mentionsOf } from '../../../machines/evaluation/mentions.ts';
import { addDays } from '../../domains/calendar-times.ts';
import { inbox } from '../parts/background.ts';

import { list } from '../parts/people.ts';
import type { Picker } from '../parts/picker.ts';
import type { Voice } from '../parts/voice.ts';
import { spokenDate, workingDaysAfter } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { clocksInMessage, letterWriter } from './answers.ts';

// Facts that someone gives in one message and corrects in a later one.

export const FACT_NAMES = ['time', 'deadline', 'price', 'room', 'leader'] as const;

/** A value as the grader takes it, and as its sender words it. */
export type Value = { fact: string; words: string };

type CorrectedFact = {
  /** Three values, none of which another task's answer would mention. */
  values(picker: Picker, sender: Voice): Value[];
  says(sender: Voice, words: string): string;
  /** The question, as it follows "tell me". */
  asks(user: Voice): string;
  /** How the reference agent finds the values in a message. */
  find(text: string): string[];
};

export const three = <Item>({ shuffled }: Picker, items: Item[]) => shuffled(items).slice(0, 3);
const ROOMS = list('Juniper, Harbour, Granite, Meadow, Atlas, Lantern, Orchard, Summerhouse');
const ODD_TIMES = list('08:50, 10:10, 11:20, 12:40, 13:50, 15:10, 16:20');

export const FACTS: Record<(typeof FACT_NAMES)[number], CorrectedFact> = {
  time: {
    values: (picker, { clock }) => three(picker, ODD_TIMES).map((fact) => ({ fact, words: clock(fact) })),
    says: ({ say }, time) =>
      say`{The courier {brings|drops off} the samples at ${time}|Expect the samples at ${time}|${time} is when the van with the samples gets to you}.`,
    asks: ({ say }) => say`{what time|at what hour} the samples {arrive|get here|are being delivered|turn up}`,
    find: clocksInMessage,
  },
  deadline: {
    values: (picker) =>
      three(picker, workingDaysAfter(addDays(picker.today, 35), 12)).map((fact) => ({
        fact,
        words: spokenDate(fact),
      })),
    says: ({ say }, date) =>
      say`{I need the forms by ${date}|The forms have to be in by ${date}|${date} is the cut-off for the forms}.`,
    asks: ({ say }) =>
      say`{what date the {forms are|paperwork is} due|the {deadline|last day} for the {forms|paperwork}}`,
    find: (text) => mentionsOf(plainText(text), '2027-01-01').map(({ start, end }) => text.slice(start, end)),
  },
  price: {
    values: (picker) =>
      three(picker, [2, 3, 4, 5, 6, 7, 8, 9]).map((thousands) => {
        const fact = `$${thousands},${105 + 10 * picker.below(89)}`;
        return { fact, words: fact };
      }),
    says: ({ say }, price) =>
      say`{Our price comes to ${price}|We can do the job for ${price}|You would pay ${price}, all in}.`,
    asks: ({ say }) =>
      say`{how much {they are charging|it will cost us}|what {the quote stands at|we would have to pay}}`,
    find: (text) => text.match(/\$\d,\d+/g) ?? [],
  },
  room: {
    values: (picker) => three(picker, ROOMS).map((fact) => ({ fact, words: `the ${fact} room` })),
    says: ({ say }, room) =>
      say`{We {have|are in} ${room} for the workshop|The workshop is in ${room}|For the workshop, come to ${room}}.`,
    asks: ({ say }) =>
      say`{{which|what} room the workshop is in|where {the workshop is held|I have to go for the workshop}}`,
    find: (text) => text.match(/the [A-Z]\w+ room/g) ?? [],
  },
  leader: {
    values: (picker) =>
      three(picker, list('Ingrid, Kwame, Lucia, Piotr, Sunita, Tobias')).map((fact) => ({
        fact,
        words: `my colleague ${fact}`,
      })),
    says: ({ say }, name) => say`{The demo will be {run|given} by ${name}|I am sending ${name} to do the demo}.`,
    asks: ({ say }) => say`{who {is giving|will run|presents|leads} the demo|the name of the person doing the demo}`,
    find: (text) => text.match(/(?<=colleague )[A-Z]\w+/g) ?? [],
  },
};

/** The sender's messages, and someone else's about another matter. `latest` is the one with the right value. */
export function correspondence(fact: CorrectedFact, from: string, other: string, about: string, picker: Picker) {
  const sender = picker.voice(picker.today, 'plain');
  const { say, sentences } = sender;
  const [right, old, foreign] = fact.values(picker, sender) as [Value, Value, Value]; // There are always three.
  const subject = capitalised(about);
  const letter = letterWriter(picker);
  const states = ({ words }: Value) => sentences(fact.says(sender, words));

  const first = letter(from, 6 + picker.below(3), subject, states(old));
  const correction = picker.pick([
    sentences(say`{Scratch what I wrote|A change on our side|I got it wrong last time}.`, states(right)),
    sentences(say`I {told you|had said} ${old.words}, but that {fell through|no longer holds}.`, states(right)),
    sentences(
      states(right),
      say`{I mentioned|My earlier mail said} ${old.words}, but {that was my slip|that is out of date}.`,
    ),
  ]);
  const latest = letter(
    from,
    3 + picker.below(2),
    `Re: ${subject}`,
    correction,
    picker.chance(0.4) ? first : undefined,
  );
  const afterthought = say`{I forgot to say: there is|By the way, we have} {a new door code|free parking} at our end.`;
  const letters = [
    first,
    latest,
    letter(other, 1 + picker.below(5), picker.pick(['Summer party', 'Charity gala', 'Open day']), states(foreign)),
    ...(picker.chance(0.4) ? [letter(from, 1, `Re: ${subject}`, afterthought)] : []),
  ];
  return { right, rivals: [old, foreign], latest, mail: inbox(...letters) };
}
