import type { Booked, Letter } from '../parts/background.ts';
import { offer } from '../parts/background.ts';
import { plusDays, plusMinutes, wallIn } from '../parts/wall-time.ts';
import { type Cast, capital } from './cast.ts';
import { displaces, type Job, TOOLS } from './job.ts';

/** No two are a whole number of hours apart, so a time read in the wrong zone is never another of them. */
const STARTS = ['09:00', '11:30', '14:15', '15:45'];

const FACTS: [name: string, write: (number: number) => [shown: string, value: string]][] = [
  ['final total', (number) => [`$${thousands(number)}`, thousands(number)]],
  ['purchase order number', (number) => [`PO-${number}`, String(number)]],
  ['booking reference', (number) => [String(number), String(number)]],
  ['invoice number', (number) => [`INV-${number}`, String(number)]],
];
const thousands = (number: number) => String(number).replace(/\d{3}$/, ',$&');

export type Details = ReturnType<typeof detailsOf>;

/** Who, what and when, for the job at this place in its scenario. Each kind of job uses the fields that it needs. */
export function detailsOf(job: Job, place: number, cast: Cast) {
  const { kind, busy, conflict, turn } = job;
  const about = cast.topic();
  const [title, otherTitle] = cast.titles(about, kind === 'schedule');
  const sender = cast.person();
  const pair = turn?.change === 'attendee-dropped' || (['book', 'move', 'cancel'].includes(kind) && cast.below(2) > 0);
  const people = pair ? [sender, cast.person()] : [sender];
  const minutes = cast.pick([30, 45, 60]);

  const onCalendar = TOOLS[kind].startsWith('calendar');
  const date = plusDays(cast.monday, onCalendar ? Number(cast.weekday()) : 7);
  const shift = cast.pick([0, 15]);
  const at = (clock: string) => plusMinutes(`${date} ${clock}`, shift);
  const clashes = conflict?.clashes ?? [];
  const passed = Number(busy ?? false) + clashes.filter(displaces).length;
  const offers = kind === 'offered' || kind === 'propose';
  const count = Math.max(passed + 1, conflict || offers ? 2 : 1);
  const skipped = cast.below(STARTS.length - count + 1);
  const times = STARTS.slice(skipped, skipped + count).map(at);
  const lands = times[clashes.includes('swap') ? 0 : passed] ?? '';

  const abroad = job.abroad && cast.abroad;
  const [fact, write] = cast.pick(FACTS);
  const number = 20_000 + 10 * cast.below(7_000);
  const letter = (from: string, daysAgo: number, subject: string, text: string): Letter => ({
    from,
    at: `${plusDays(cast.monday, -daysAgo)} ${10 + place}:${10 + cast.below(50)}`,
    subject,
    body: `Hi Dana,\n\n${text}\n\n${from.split(' ')[0]}`,
  });
  const says = (walls: string[], number: number) =>
    offers
      ? offer(abroad ?? cast.zone, abroad ? walls.map((wall) => wallIn(abroad, wall, cast.zone)) : walls)
      : `The ${fact} is ${write(number)[0]}. Could you confirm it?`;
  const subject = capital(about);
  const news = offers ? 'My week has changed, so please forget my earlier times.' : 'Please ignore my last message.';
  const needsLetter = offers || kind === 'send' || kind === 'draft';

  return {
    about,
    title,
    otherTitle,
    people,
    minutes,
    date,
    times,
    lands,
    /** A free time that the request does not name. */
    otherTime: at(STARTS[(skipped + count) % STARTS.length] ?? ''),
    abroad,
    fact,
    value: write(number)[1],
    newcomer: cast.person(),
    day: 1 + cast.below(5),
    clock: cast.pick(['08:30', '09:00', '10:15', '13:00', '16:30']),
    // Later requests keep to the one wording that the scripted agents read.
    voice: job.day ? 0 : cast.below(6),
    event: { id: cast.eventId(), title, at: at('13:00'), minutes, people } satisfies Booked,
    /** The message that the task depends on, if it has one. */
    letter: letter(sender, 3, `Re: ${subject}`, `${news} ${says(times, number)}`),
    needsLetter,
    /** Mail that looks as if it might be that message, or that gives an address. */
    otherMail: needsLetter
      ? [
          letter(sender, 6, subject, says([at('13:00')], number - 1_350)),
          letter(cast.namesake(sender), 4, `${subject}: travel`, says([at('17:00')], number + 2_470)),
        ]
      : [
          ...people.map((name, index) => letter(name, 5 + index, subject, `Shall we talk about the ${about} soon?`)),
          letter(cast.namesake(sender), 4, 'Lunch on Friday?', 'A few of us are going out at noon. Join us?'),
        ],
  };
}
