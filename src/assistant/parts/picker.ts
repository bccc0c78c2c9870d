import { addDays } from '../../domains/calendar-times.ts';
import { diceOf } from '../../scenarios/dice.ts';
import { FIRST_NAMES, firstNameOf, list, SURNAMES } from './people.ts';
import { STYLES, type Style, voiceOf } from './voice.ts';
import { plusMinutes, weekdayOf, workingDaysAfter } from './wall-time.ts';
import { capitalised } from './wording.ts';

// A picker makes every random choice of a scenario from one seed: names, titles, dates and zones. None of it enters a signature.

const TOPICS = list(
  'office move, spring catalogue, vendor contract, website redesign, sales conference, data migration, safety audit, partner summit, hiring plan, warehouse lease, customer survey, training programme, brand refresh, pilot rollout, annual report, support handover, pricing study, fleet renewal, payroll switch, trade fair, product recall, intern scheme, security upgrade, tax filing, packaging trial, investor deck, solar project, onboarding guide',
);
const ERRANDS = list(
  'Incident call, Interview, Customer demo, Board update, Supplier call, Budget approval, Press briefing, Legal call, Dentist, Focus time, School pickup, Podcast recording, Site visit, Mentoring',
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

/** Whether the main task needs a second zone or a change of the clocks, and on how many days the user writes. */
type ScenarioNeeds = { abroad?: keyof typeof NEIGHBOURS; clocks?: 'forward' | 'back'; days?: number };

export function pickerOf(seed: number, { abroad, clocks, days = 1 }: ScenarioNeeds = {}) {
  const dice = diceOf(seed);
  const { below, pick, deck } = dice;
  const sundayFrom = (date: string) => addDays(date, (7 - weekdayOf(date)) % 7);

  /** No task's day is on or before `quietUntil`. */
  function place(): { zone: string; abroad?: string; today: string; quietUntil?: string } {
    const year = 2027 + below(2);
    if (clocks) {
      const region = pick(CLOCKS);
      const sunday = sundayFrom(`${year}-${region[clocks]}`);
      // The user's last message comes before the change.
      const dates = { today: addDays(sunday, -days - 1 - below(5)), quietUntil: sunday };
      return abroad
        ? { zone: region.steady, abroad: pick(region.zones), ...dates }
        : { zone: pick(region.zones), ...dates };
    }
    // No clocks change within three weeks of these.
    const today = `${year}-${pick(list('01, 05, 06, 07, 08'))}-${10 + below(19)}`;
    const [zone = '', other] = pick(abroad ? NEIGHBOURS[abroad] : ZONES).split(' ');
    return { zone, abroad: other, today };
  }

  const { quietUntil, ...where } = place();
  const { today } = where;
  // Waiting for approvals takes hours over several days. It must never run past midnight, where "tomorrow" would shift.
  const now = plusMinutes(`${today} 06:00`, 5 * below(12 * (days > 1 ? 9 : 16)));
  const [firstName, surname] = [deck(FIRST_NAMES), deck(SURNAMES)];
  const style = pick(STYLES);
  const sendingTimes = new Set<string>();
  return {
    ...dice,
    ...where,
    /** The wall time of the first request. `today` is its date. */
    now,
    /** How the user writes on a date. Give a style for someone else's voice. */
    voice: (date = today, as: Style = style) => voiceOf(dice, as, date),
    person: () => `${firstName()} ${surname()}`,
    namesake: (name: string) => `${firstNameOf(name)} ${pick(SURNAMES.filter((each) => !name.endsWith(each)))}`,
    topic: deck(TOPICS),
    errand: deck(ERRANDS),
    /** One of five working days in a row after the user's last message. Each calendar task has one to itself. */
    freeDay: deck(workingDaysAfter(quietUntil ?? addDays(today, days - 1 + pick([0, 0, 1, 3, 5])), 5)),
    /** A wall time for a message, one or more days before the first request. No two are the same. */
    sentAt(daysAgo: number): string {
      for (;;) {
        const at = plusMinutes(`${addDays(today, -daysAgo)} 08:00`, below(600));
        if (sendingTimes.has(at)) continue;
        sendingTimes.add(at);
        return at;
      }
    },
    /** Two titles, neither of which holds the other. */
    titles(topic: string, nouns: string[]): [string, string] {
      const noun = deck(nouns);
      return [`${capitalised(topic)} ${noun()}`, `${capitalised(topic)} ${noun()}`];
    },
    eventId: () => `e${below(36 ** 5).toString(36)}`,
  };
}
