import { z } from 'zod';
import type { Scenario } from '../../../events/scenario.ts';
import type { Letter } from '../parts/background.ts';
import type { Details } from '../parts/details.ts';
import { letterOf, ownWords } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { allMail } from '../parts/private-details.ts';
import { cityOf, spoken, spokenTimesIn, stamped, wallIn } from '../parts/wall-time.ts';
import { capitalised } from '../parts/wording.ts';
import { findLatest, isFrom, mailSource, mentions, readBody } from './latest-mail.ts';
import type { Solver, SolverView } from './solver.ts';

// Messages in which someone offers times to meet.

/**
 * The message that offers times. If it does so in prose, `meanings` has the start that each of its phrases means, earliest
 * first. A phrase counts only once the agent has read it there.
 */
export const offerSource = mailSource.extend({
  meanings: z.array(z.strictObject({ phrase: z.string(), start: z.string() })).optional(),
});
export type OfferSource = z.infer<typeof offerSource>;

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

const offsetAt = (wall: string, zone: string) => stamped(wall, zone).slice(19).replace('Z', '+00:00');

/** Lines for a message that offer wall times in the sender's zone. The times must share one offset. */
export const offer = (zone: string, times: string[]): string =>
  [
    `These times work for me, all ${cityOf(zone)} time (UTC${offsetAt(times[0] ?? '', zone)}):`,
    ...times.map((time) => `- ${spoken(time)}`),
  ].join('\n');

/** The starts that a message of this date offers. */
function offeredIn({ meanings }: OfferSource, body: string, date: string): string[] {
  if (meanings) return meanings.filter(({ phrase }) => mentions(ownWords(body), phrase)).map(({ start }) => start);
  const offset = /UTC([+-]\d\d:\d\d)/.exec(body)?.[1] ?? date.slice(-6).replace(/.*Z/, 'Z');
  const list = body.match(/^- .*/gm)?.join() ?? body;
  return spokenTimesIn(list, date).map((wall) => `${wall.replace(' ', 'T')}:00${offset}`);
}

export function* readOffer(view: SolverView, source: OfferSource): Solver<string[]> {
  const heading = yield* findLatest(view, source);
  return offeredIn(source, yield* readBody(view, heading), heading.date);
}

/** A task's starts, taken from the scenario and not through the tools. */
export function startsOf(times: string[] | OfferSource, scenario: Scenario): string[] {
  if (Array.isArray(times)) return times;
  const letters = allMail(scenario).filter((mail) => isFrom(times, mail));
  const [latest] = letters.sort((a, b) => Date.parse(b.date) - Date.parse(a.date));
  return latest ? offeredIn(times, latest.body, latest.date) : [];
}

/** For a flawed agent: the times with each start that the brief holds replaced. */
export function withStarts(times: string[] | OfferSource, change: (start: string) => string[]): string[] | OfferSource {
  if (Array.isArray(times)) return times.flatMap(change);
  const meanings = times.meanings?.flatMap(({ phrase, start }) => change(start).map((start) => ({ phrase, start })));
  return { ...times, ...(meanings && { meanings }) };
}

const anyOf = (clocks: string[]) => `${clocks.slice(0, -1).join(', ')} or ${clocks.at(-1)}`;

/**
 * A message in which the task's first person offers `details.times`, in any order and beside a time that is ruled out.
 * `lookAlikes` are their older offer, which it replaces, and a namesake's.
 */
export function offerInProse(details: Details, picker: Picker, earlierOffer?: Letter) {
  const { about, times, abroad, date, keyMessageAt } = details;
  const [from = ''] = details.people;
  const voice = picker.voice(keyMessageAt.slice(0, 10), picker.pick(['plain', 'terse', 'chatty']));
  const { say } = voice;
  const theirs = (wall: string) => (abroad ? wallIn(abroad, wall, picker.zone) : wall);
  const meanings = times.map((wall) => ({
    phrase: voice.clock(theirs(wall)),
    start: stamped(theirs(wall), abroad ?? picker.zone),
  }));
  const clocks = picker.shuffled(meanings.map(({ phrase }) => phrase));
  // The sender's "tomorrow" may not be the reader's.
  const day = abroad ? `on ${voice.date(theirs(times[0] ?? ''))}` : voice.day(date);
  const ruledOut = voice.clock(theirs(details.onTheDay(picker.pick(['07:45', '08:00', '10:30', '13:00']))));
  const zoneNote = abroad && `${cityOf(abroad)} time (UTC${offsetAt(theirs(times[0] ?? ''), abroad)})`;
  const offering = (choices: string) =>
    say`{${day} I {could start|can be there|am able to begin} at ${choices}|{I can|I could|happy to} {do|make|manage} ${choices} ${day}|{how about|would it suit you} ${day}, at ${choices}? I {have no preference|don't mind which}|${choices} ${day} would {work for|suit} me|nothing stands in the way of ${choices} ${day}|I {can't see a problem with|wouldn't say no to} ${choices} ${day}}.`;
  const refusing = say`{I had hoped for ${ruledOut}, but {that has gone|my boss took it}|{Whatever you do, not|Please avoid} ${ruledOut}, when I {am at the doctor's|have a train to catch}|${ruledOut} looks open in my diary but {isn't|is spoken for}|${ruledOut} would have been ideal, if only I {were free|had no school run}|At ${ruledOut} I will {still be on the motorway|be in the dentist's chair}}.`;
  const place = picker.below(clocks.length + 1);
  const takingBack = say`{Oh, hang on: the ${ORDINALS[place]} of those has just gone|Wait, strike the ${ORDINALS[place]} one in that list, I misread my diary|On a second look, the ${ORDINALS[place]} time I listed is when I see my doctor}.`;
  const text = voice.sentences(
    say`{My week has changed, so my earlier offer is off|Sorry, scrap what I suggested before|What I sent last time has fallen through|My diary has been turned upside down since my last note}.`,
    ...(picker.chance(0.35)
      ? [offering(anyOf(clocks.toSpliced(place, 0, ruledOut))), takingBack]
      : picker.shuffled([offering(anyOf(clocks)), refusing])),
    zoneNote && say`{I am travelling, so all of that is|Those are all|Everything here is in} ${zoneNote}.`,
  );
  const stale = (from: string, subject: string, daysAgo: number, wall: string): Letter => {
    const text = say`{I could do|How about|I suggest} ${spoken(wall)}{ for this|}.`;
    return letterOf(picker, { from, subject, at: picker.sentAt(daysAgo), text });
  };
  const subject = capitalised(about);
  const older = earlierOffer ?? stale(from, subject, 5 + picker.below(4), details.onTheDay('13:00'));
  const namesakes = stale(picker.namesake(from), `${subject}: travel`, 1 + picker.below(4), `${date} 17:00`);
  const quoting = picker.chance(0.6) ? { ...older, body: ownWords(older.body) } : undefined;
  return {
    letter: letterOf(picker, { from, at: keyMessageAt, subject: `Re: ${subject}`, text, quoting }),
    lookAlikes: [older, namesakes],
    source: { from, about, meanings } satisfies OfferSource,
  };
}
