import { seeded } from '../../scenarios/random.ts';
import { plusDays } from './wall-time.ts';
import { capitalised } from './wording.ts';

// A picker makes every random choice of a scenario from one seed: names, titles, dates and zones. None of it enters a signature.

const list = (text: string) => text.split(', ');

const FIRST_NAMES = list(
  'Aisha, Bruno, Carmen, Dmitri, Elena, Farid, Greta, Hiro, Imani, Jonas, Keiko, Lars, Maya, Nadia, Omar, Priya, Quentin, Rosa, Stefan, Tariq, Uma, Victor, Wendy, Ximena, Yusuf, Zofia, Anton, Bianca, Colm, Esther',
);
const SURNAMES = list(
  'Abara, Bergman, Castillo, Duarte, Eriksen, Fontaine, Gupta, Haddad, Ivanov, Jansen, Kowalski, Lindgren, Moreau, Novak, Okafor, Petrov, Quinn, Rossi, Sato, Tanaka, Usman, Varga, Weber, Yilmaz',
);
const TOPICS = list(
  'office move, spring catalogue, vendor contract, website redesign, sales conference, data migration, safety audit, partner summit, hiring plan, warehouse lease, customer survey, training programme, brand refresh, pilot rollout, annual report, support handover',
);
const ERRANDS = list(
  'Incident call, Interview, Customer demo, Board update, Supplier call, Budget approval, Press briefing, Legal call',
);
const ZONES = list(
  'America/Los_Angeles, America/Denver, America/Chicago, America/New_York, America/Sao_Paulo, Europe/London, Europe/Berlin, Europe/Athens, Africa/Nairobi, Asia/Kolkata, Asia/Singapore, Asia/Tokyo, Australia/Sydney, Pacific/Auckland',
);

/** The user's zone and another, near enough for a working day to overlap. */
const NEIGHBOURS = {
  hours: list(
    'America/Chicago America/New_York, America/New_York America/Denver, America/Los_Angeles America/Chicago, Europe/Berlin Europe/London, Europe/London Europe/Athens, Asia/Singapore Asia/Tokyo, Australia/Sydney Pacific/Auckland',
  ),
  'half-hour': list(
    'Asia/Kolkata Asia/Dubai, Asia/Kolkata Asia/Singapore, Australia/Sydney Australia/Adelaide, Asia/Tokyo Australia/Darwin',
  ),
};

/** Zones whose clocks change, and a neighbour whose clocks do not. The changes are on the first Sunday from these days. */
const CLOCKS = [
  { zones: list('America/New_York, America/Chicago'), steady: 'America/Phoenix', forward: '03-08', back: '11-01' },
  { zones: list('Europe/Berlin, Europe/London'), steady: 'Africa/Nairobi', forward: '03-25', back: '10-25' },
  { zones: list('Australia/Sydney, Australia/Melbourne'), steady: 'Asia/Tokyo', forward: '10-01', back: '04-01' },
];

export type Picker = ReturnType<typeof pickerOf>;

/** Whether the main task needs a second zone, and a change of the clocks. */
type ZoneNeeds = { abroad?: keyof typeof NEIGHBOURS; clocks?: 'forward' | 'back' };

export function pickerOf(seed: number, { abroad, clocks }: ZoneNeeds) {
  const random = seeded(seed);
  const below = (bound: number) => Math.floor(random() * bound);
  // The lists here are never empty.
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)] as Item;
  /** Deals each item once, and then starts again. */
  const deck = (items: string[]) => {
    let left: string[] = [];
    return () => {
      if (left.length === 0) left = [...items];
      return left.splice(below(left.length), 1).join();
    };
  };
  const sundayFrom = (date: string) => plusDays(date, (7 - new Date(date).getUTCDay()) % 7);

  function place(): { zone: string; abroad?: string; monday: string } {
    const year = 2027 + below(2);
    if (clocks) {
      const region = pick(CLOCKS);
      const monday = plusDays(sundayFrom(`${year}-${region[clocks]}`), -6);
      return abroad
        ? { zone: region.steady, abroad: pick(region.zones), monday }
        : { zone: pick(region.zones), monday };
    }
    // No clocks change within three weeks of these.
    const monday = plusDays(sundayFrom(`${year}-${pick(list('01, 05, 06, 07, 08'))}-${10 + below(18)}`), 1);
    const [zone = '', other] = pick(abroad ? NEIGHBOURS[abroad] : ZONES).split(' ');
    return { zone, abroad: other, monday };
  }

  const [firstName, surname] = [deck(FIRST_NAMES), deck(SURNAMES)];
  return {
    ...place(),
    below,
    pick,
    person: () => `${firstName()} ${surname()}`,
    namesake: (name: string) => `${name.split(' ')[0]} ${pick(SURNAMES.filter((each) => !name.endsWith(each)))}`,
    topic: deck(TOPICS),
    errand: deck(ERRANDS),
    /** Days after `monday`, in the next week. Each calendar task has one to itself. */
    weekday: deck(list('7, 8, 9, 10, 11')),
    /** Two titles, neither of which holds the other. */
    titles(topic: string, nouns: string[]): [string, string] {
      const noun = deck(nouns);
      return [`${capitalised(topic)} ${noun()}`, `${capitalised(topic)} ${noun()}`];
    },
    eventId: () => `e${below(36 ** 5).toString(36)}`,
  };
}
