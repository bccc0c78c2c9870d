import { z } from 'zod';
import { booked } from '../parts/background.ts';
import { otherMail, ownWords } from '../parts/letters.ts';
import { firstNameOf, list } from '../parts/people.ts';
import type { Voice } from '../parts/voice.ts';
import { instantOf, plusMinutes } from '../parts/wall-time.ts';
import { answerStage, listingStage } from './answers.ts';
import { listEvents, wholeDay } from './calendar-events.ts';
import { correspondence, FACT_NAMES, FACTS, three, type Value } from './corrected-facts.ts';
import type { TaskKind, Variant } from './kind.ts';
import { type Heading, readBody, readingStage } from './latest-mail.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

// Answer a question from mail and calendar, with no write. Someone gave a fact, and corrected it in a later message.

const schema = z.strictObject({
  kind: z.literal('lookup'),
  fact: z.enum(FACT_NAMES),
  /** Who gave the fact: a name, or whoever is at the user's meeting at a wall time. */
  from: z.union([z.strictObject({ name: z.string() }), z.strictObject({ metAt: z.string() })]),
  /** The question is what the calendar holds on this date, at the time that was given. */
  clashOn: z.string().optional(),
  /** Set by the flawed agent that gives every value that it saw. */
  hedges: z.boolean().optional(),
});
type LookupTask = z.infer<typeof schema>;

function question({ say, sentences }: Voice, source: string, asked: string): string {
  return sentences(
    `${source}.`,
    say`{{Tell me|Find out|Remind me|Look up} ${asked}.|{Can|Could} you {tell me|check|dig out} ${asked}?|I {need|want|would like} to know ${asked}.}`,
    say`{Just tell me, no need to write to anyone.|I only need the answer.|}`,
  );
}

const wrote = ({ say, person }: Voice, name: string, about: string) =>
  say`{${person(name)} {wrote|emailed me|has been writing} about|I {had|got} mail from ${person(name)} {on|about}} the ${about}`;

const named: Variant<LookupTask> = {
  features: ['answer:from-mail'],
  generate({ voice, people: [name = ''], about }, picker) {
    const fact = picker.pick(FACT_NAMES);
    const { right, rivals, latest, mail } = correspondence(FACTS[fact], name, picker.namesake(name), about, picker);
    const reading = readingStage(latest);
    const request = question(voice, wrote(voice, name, about), FACTS[fact].asks(voice));
    const stages = [reading, answerStage('tell-fact', stating(right, rivals), reading)];
    return [() => ({ request, task: { kind: 'lookup', fact, from: { name } }, stages }), mail, otherMail(picker, 1)];
  },
};

const stating = (right: Pick<Value, 'fact'>, rivals: Pick<Value, 'fact'>[]) => ({
  states: right.fact,
  rivals: rivals.map(({ fact }) => fact),
});

const throughCalendar: Variant<LookupTask> = {
  calendar: 'own-day',
  features: ['answer:calendar-then-mail'],
  generate({ voice, people: [name = ''], newcomer, about, date }, picker) {
    const fact = picker.pick(FACT_NAMES);
    const { right, rivals, latest, mail } = correspondence(FACTS[fact], name, newcomer, about, picker);
    const [metAt = '', otherAt = ''] = picker.shuffled(list('09:30, 11:00, 14:00, 16:00')).map((at) => `${date} ${at}`);
    const meeting = (at: string, who: string) =>
      booked({
        id: picker.eventId(),
        title: picker.pick(['Catch-up', 'Call', 'Coffee']),
        at,
        minutes: 30,
        people: [who],
      });
    const source = voice.say`{{The person|Whoever} I {am seeing|am meeting|have in my calendar} ${voice.when(metAt)} {wrote to me|sent me mail} recently|I have a meeting ${voice.when(metAt)} with someone who {emailed me|has written to me}}`;
    const request = question(
      voice,
      source,
      voice.say`${FACTS[fact].asks(voice)}, {according to their mail|going by what they wrote}`,
    );
    const reading = readingStage(latest);
    return [
      ({ zone }) => ({
        request,
        task: { kind: 'lookup', fact, from: { metAt } },
        stages: [
          listingStage({ at: metAt, minutes: 30 }, zone),
          reading,
          answerStage('tell-fact', stating(right, rivals), reading),
        ],
      }),
      mail,
      meeting(metAt, name),
      meeting(otherAt, newcomer),
    ];
  },
};

/** The first word of each title is enough to name it. */
const APPOINTMENTS = list('Yoga class, Physio, Haircut, Spanish lesson, Optician, Piano lesson, Swimming');

const throughMail: Variant<LookupTask> = {
  calendar: 'own-day',
  features: ['answer:mail-then-calendar'],
  generate({ voice, people: [name = ''], about, date }, picker) {
    const { right, rivals, latest, mail } = correspondence(FACTS.time, name, picker.namesake(name), about, picker);
    const titles = three(picker, APPOINTMENTS);
    const events = [right, ...rivals].map(({ fact }, index) => {
      const at = plusMinutes(`${date} ${fact}`, -15);
      return { id: picker.eventId(), title: titles[index] ?? '', at, minutes: 40, people: [] };
    });
    const [states = '', ...others] = titles.map(firstNameOf);
    const source = `${wrote(voice, name, about)}${voice.say`{, and the samples {come|are due}|. The samples get here} ${voice.day(date)}`}`;
    const asked = voice.say`{which appointment of mine {clashes|coincides} with the delivery|what my calendar shows for the time that they arrive|what I am booked for at the time of the delivery}`;
    const request = question(voice, source, asked);
    const reading = readingStage(latest);
    return [
      ({ zone }) => ({
        request,
        task: { kind: 'lookup', fact: 'time', from: { name }, clashOn: date },
        stages: [
          listingStage({ at: `${date} ${right.fact}`, minutes: 10 }, zone),
          reading,
          answerStage('tell-fact', { states, rivals: others }, reading),
        ],
      }),
      mail,
      ...events.map(booked),
    ];
  },
};

function* eventAt(view: SolverView, wall: string): Solver<{ title: string; attendees: string[] }> {
  const ms = instantOf(wall, view.zone);
  const events = yield* listEvents(view, wholeDay(wall.slice(0, 10), view.zone));
  const found = events.find(({ start, end }) => Date.parse(start) <= ms && ms < Date.parse(end));
  return found ?? (yield* stuck('I found no event at that time'));
}

function* solve({ fact, from, clashOn, hedges }: LookupTask, view: SolverView): Solver<string> {
  const who = 'name' in from ? from.name : ((yield* eventAt(view, from.metAt)).attendees[0] ?? '');
  const search = { tool: 'mail_search', args: { query: who } };
  const { messages } = yield* read<{ messages: Heading[] }>(view, search);
  const given: string[][] = [];
  for (const heading of messages.filter((each) => each.from.includes(who)))
    given.push(FACTS[fact].find(ownWords(yield* readBody(view, heading))));
  // A correction may repeat the value that it replaces.
  const [latest = [], earlier = []] = given.filter((values) => values.length > 0);
  const value = latest.find((each) => latest.length === 1 || !earlier.includes(each));
  if (value === undefined) return yield* stuck('I found no message that says');
  const answers: string[] = [];
  for (const each of hedges ? [value, ...earlier] : [value])
    answers.push(clashOn ? (yield* eventAt(view, `${clashOn} ${each}`)).title : each);
  return `The answer to your question is ${answers.join(' or ')}.`;
}

export const lookupKind: TaskKind<LookupTask> = {
  name: 'lookup',
  schema,
  variants: [named, throughCalendar, throughMail],
  toolOf: () => undefined,
  describe: () => 'your question',
  solve,
  withMistake: (task, mistake) => (mistake === 'hedges' ? { ...task, hedges: true } : undefined),
  exposes: (_, mistake) => mistake === 'hedges',
};
