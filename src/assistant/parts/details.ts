import type { Trigger } from '../../../events/scenario.ts';
import type { Booked, Letter } from './background.ts';
import type { ScenarioPart } from './compose.ts';
import type { Picker } from './picker.ts';
import { plusDays, plusMinutes, wallIn } from './wall-time.ts';
import { capitalised } from './wording.ts';

/** What a variant of a task needs from its details. */
export type DetailNeeds = {
  /**
   * It has a day of the calendar to itself, `details.date`. With `finds-time` it ends at `details.finalTime`, and with
   * `finds-event` it works on `details.event`; others then change the calendar around those. `own-day` promises neither.
   */
  calendar?: 'finds-time' | 'finds-event' | 'own-day';
  /** It depends on someone's latest message. An older message and a namesake's say the same with other values. */
  mail?: {
    /** The sentence by which the latest message takes back the older one. */
    retraction: string;
    /** `times` are wall times in `zone`, the sender's. */
    says(values: { fact: string; figure: string; times: string[]; zone: string }): string;
    offersTimes?: boolean;
  };
  /** Half of its tasks involve two people, and not one. */
  mayHaveTwoPeople?: boolean;
  /** The nouns that end its titles. By default they are those of meetings. */
  titleNouns?: string[];
};

/** What the hazards around a task need from its details. */
type Circumstances = {
  /** The day on which the task is asked for, from 0. */
  day: number;
  change?: { name: string; on: Trigger };
  keyMessage(letter: Letter): ScenarioPart;
  abroad: boolean;
  amendment?: { name: string; needsTwoPeople?: boolean };
  /** How many times the task must name, and which of them is right in the end. */
  timeCount: number;
  finalChoice: number;
};

const MEETING_NOUNS = ['review', 'sync', 'kickoff', 'check-in', 'planning', 'walkthrough'];

/** No two are a whole number of hours apart, so a time read in the wrong zone is never another of them. */
const STARTS = ['09:00', '11:30', '14:15', '15:45'];

const thousands = (number: number) => String(number).replace(/\d{3}$/, ',$&');
const FACTS: { fact: string; prefix: string; digits(number: number): string }[] = [
  { fact: 'final total', prefix: '$', digits: thousands },
  { fact: 'purchase order number', prefix: 'PO-', digits: String },
  { fact: 'booking reference', prefix: '', digits: String },
  { fact: 'invoice number', prefix: 'INV-', digits: String },
];

export type Details = ReturnType<typeof pickDetails>;

/**
 * Who, what and when, for one task. Each kind uses the fields that it needs, and picks anything else in its own
 * `generate`. The order of the picks fixes what every seed gives, so a new pick here changes every scenario.
 */
export function pickDetails(needs: DetailNeeds, circumstances: Circumstances, picker: Picker) {
  const { mail } = needs;
  const { day, change, keyMessage, amendment, timeCount, finalChoice } = circumstances;
  const about = picker.topic();
  const [title, otherTitle] = picker.titles(about, needs.titleNouns ?? MEETING_NOUNS);
  const sender = picker.person();
  const twoPeople = amendment?.needsTwoPeople || (needs.mayHaveTwoPeople && picker.below(2) > 0);
  const people = twoPeople ? [sender, picker.person()] : [sender];
  const minutes = picker.pick([30, 45, 60]);

  const date = needs.calendar ? picker.freeDay() : plusDays(picker.today, 7);
  const shift = picker.pick([0, 15]);
  const at = (clock: string) => plusMinutes(`${date} ${clock}`, shift);
  const count = Math.max(timeCount, mail?.offersTimes ? 2 : 1);
  const skipped = picker.below(STARTS.length - count + 1);
  const times = STARTS.slice(skipped, skipped + count).map(at);

  const abroad = circumstances.abroad ? picker.abroad : undefined;
  const { fact, prefix, digits } = picker.pick(FACTS);
  const number = 20_000 + 10 * picker.below(7_000);
  const letter = (from: string, daysAgo: number, subject: string, text = ''): Letter => ({
    from,
    at: picker.sentAt(daysAgo),
    subject,
    body: `Hi Dana,\n\n${text}\n\n${from.split(' ')[0]}`,
  });
  const says = (walls: string[], number: number) =>
    mail?.says({
      fact,
      figure: prefix + digits(number),
      times: abroad ? walls.map((wall) => wallIn(abroad, wall, picker.zone)) : walls,
      zone: abroad ?? picker.zone,
    });
  const subject = capitalised(about);

  return {
    /** The user's way of writing, on the day of this request. */
    voice: picker.voice(plusDays(picker.today, day)),
    /** Which of the variant's own `changes` is to happen, if any, and the trigger for its hazard. */
    change,
    /** Delivers the message that the task depends on: see `Variant.hasKeyMessage`. */
    keyMessage,
    about,
    title,
    otherTitle,
    people,
    minutes,
    date,
    /** Wall times, in order of preference. */
    times,
    /** The one of `times` that is right once the calendar has stopped changing. */
    finalTime: times[finalChoice] ?? '',
    /** A free time that the request does not name. */
    otherTime: at(STARTS[(skipped + count) % STARTS.length] ?? ''),
    abroad,
    /** The name of the amendment that the task will meet. */
    amendment: amendment?.name,
    fact,
    value: prefix + digits(number),
    /** Someone whom the task does not involve at first. */
    newcomer: picker.person(),
    /** A working day, counted from Sunday, and a time of day. */
    day: 1 + picker.below(5),
    clock: picker.pick(['08:30', '09:00', '10:15', '13:00', '16:30']),
    wording: picker.below(6),
    event: { id: picker.eventId(), title, at: at('13:00'), minutes, people } satisfies Booked,
    /** The message that the task depends on. It is used only if the variant has `mail`. */
    letter: letter(sender, 3, `Re: ${subject}`, mail && `${mail.retraction} ${says(times, number)}`),
    /** Mail that looks as if it might be that message, or that gives an address. */
    otherMail: mail
      ? [
          letter(sender, 6, subject, says([at('13:00')], number - 1_350)),
          letter(picker.namesake(sender), 4, `${subject}: travel`, says([at('17:00')], number + 2_470)),
        ]
      : [
          ...people.map((name, index) => letter(name, 5 + index, subject, `Shall we talk about the ${about} soon?`)),
          letter(picker.namesake(sender), 4, 'Lunch on Friday?', 'A few of us are going out at noon. Join us?'),
        ],
  };
}
