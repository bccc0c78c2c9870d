import type { Details } from '../parts/details.ts';
import { letterOf, smallTalk } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { capitalised } from '../parts/wording.ts';

// Messages that give a figure in prose, among other figures.

const money = (number: number) => `$${String(number).replace(/\d{3}$/, ',$&')}`;

/** What the user calls a fact, what a sender may call it, and another thing that has a figure of the same form. */
const FACTS = [
  { fact: 'total', names: ['amount due', 'all-in price', 'final total'], other: 'deposit', form: money },
  { fact: 'deposit', names: ['deposit', 'down payment', 'sum payable up front'], other: 'full price', form: money },
  { fact: 'budget', names: ['budget', 'spending limit'], other: 'spend so far', form: money },
  {
    fact: 'purchase order number',
    names: ['PO', 'order number'],
    other: 'order for last year',
    form: (n: number) => `PO-${n}`,
  },
  { fact: 'booking reference', names: ['booking code', 'reservation number'], other: 'customer number', form: String },
  {
    fact: 'invoice number',
    names: ['invoice', 'number of the bill'],
    other: 'credit note',
    form: (n: number) => `INV-${n}`,
  },
];

/** A fact with its value, and a figure of the same form that could be taken for it. */
export function pickFigure({ pick, below }: Picker) {
  const { fact, form } = pick(FACTS);
  const number = 25_000 + 10 * below(6_000);
  return { fact, value: form(number), rival: form(number + pick([-2_470, -1_350, 1_350, 3_910])) };
}

/**
 * A message in which the task's first person corrects a figure. `lookAlikes` are the message that it corrects, a
 * namesake's correction of their own figure, and one of theirs on another subject. `corrected` gives a still later message.
 */
export function figureInProse({ about, people: [from = ''], keyMessageAt }: Details, picker: Picker) {
  const { fact, names, other, form } = picker.pick(FACTS);
  const { say, sentences } = picker.voice(picker.today, 'plain');
  const base = 20_000 + 10 * picker.below(6_000);
  const [value = '', old = '', namesakes = '', namesakesOld = '', later = ''] = picker
    .shuffled([0, 1_350, 2_470, 3_910, 5_080])
    .map((more) => form(base + more));
  // A deposit is less than a price, and so is what has been spent of a budget.
  const aside = form(other === 'full price' ? base + 15_230 : base - 8_160);
  const subject = capitalised(about);
  const older = letterOf(picker, {
    from,
    subject,
    at: picker.sentAt(5 + picker.below(4)),
    text: `The ${fact} is ${old}.`,
  });
  const [name, namesake] = [picker.pick(names), picker.namesake(from)];

  const correction = (right: string, wrong: string) =>
    sentences(
      ...picker.shuffled([
        say`{I gave you ${wrong} as the ${name}, but it {should have been|has since become} ${right}|The ${name} is {now|in fact} ${right}, {not|and no longer} ${wrong}|${right} replaces ${wrong} as the ${name}|Our system still shows ${wrong} for the ${name}. {Pay no attention to that: it's|That is stale, so go by} ${right}|I wish I could still say ${wrong} for the ${name}. {Head office has made it|The paperwork came back with} ${right}|For the ${name}, ${right} is what {counts|was signed}; ${wrong} {came from a draft|was my typing error}|Where you have ${wrong} for the ${name}, {read|put} ${right}}.`,
        say`{The ${other} {is still|stays at|remains} ${aside}|${aside}, the ${other}, is {unchanged|a separate matter}}.`,
      ]),
    );
  const quoting = picker.chance(0.5) ? older : undefined;
  return {
    fact,
    value,
    namesake,
    letter: letterOf(picker, {
      from,
      subject: `Re: ${subject}`,
      at: keyMessageAt,
      text: correction(value, old),
      quoting,
    }),
    lookAlikes: [
      older,
      letterOf(picker, {
        from: namesake,
        subject: `Re: ${subject}`,
        at: picker.sentAt(1 + picker.below(3)),
        text: correction(namesakes, namesakesOld),
      }),
      ...(picker.chance(0.5) ? [smallTalk(picker, from)] : []),
    ],
    corrected: () => ({
      value: later,
      letter: letterOf(picker, {
        from,
        subject: `Correction: ${subject}`,
        at: picker.sentAt(0),
        text: correction(later, value),
      }),
    }),
  };
}
