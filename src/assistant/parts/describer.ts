import { addDays } from '../../domains/calendar-times.ts';
import { booked, inbox } from './background.ts';
import type { Clue } from './clue.ts';
import type { ScenarioPart, Task } from './compose.ts';
import { letterOf } from './letters.ts';
import { DAYS, EVENINGS, type Matter, type Paraphrase, PEOPLE, SHORT_ERRANDS, TIMES } from './office-life.ts';
import type { Picker } from './picker.ts';
import type { Voice } from './voice.ts';
import { isWorkingDay, plusMinutes, spokenDate, workingDaysAfter } from './wall-time.ts';

/** A slip that the writer mends at once. The right words come first as often as last. */
const selfCorrected = ({ say }: Voice, right: string, wrong: string) =>
  say`{${wrong} ({sorry, I mean|no, wait:|oops, that should be|scratch that:|or rather|correction:} ${right})|${right} ({{the first plan was|it was going to be|my notes wrongly have it as} ${wrong}|not ${wrong}, {as I first thought|whatever I said before}})}`;

/** The working day that is `steps` working days after this one, or before it. */
function plusWorkingDays(date: string, steps: number): string {
  if (steps === 0) return date;
  const next = addDays(date, Math.sign(steps));
  return plusWorkingDays(next, isWorkingDay(next) ? steps - Math.sign(steps) : steps);
}

type DescriberLimits = {
  /** The day on which the task may add events. */
  ownDate: string;
  /** Each pointer costs reads. With none allowed, every fact is stated plainly. */
  mostClues: number;
  namesEveryone?: boolean;
};

/**
 * Words a task's people, days, times and lengths: outright, with a slip, or by pointing to mail or the calendar, as in
 * "the colleague who offered me a lift".
 */
export function describerOf(picker: Picker, voice: Voice, { ownDate, mostClues, namesEveryone }: DescriberLimits) {
  const { chance, pick, shuffled, below } = picker;
  const { say } = voice;
  const clues: Clue[] = [];
  const background: ScenarioPart[] = [];
  let mayDescribePerson = !namesEveryone;
  let maySlip = mostClues > 0;

  const points = (probability: number) => clues.length < mostClues && chance(probability);
  const seeMail = (subject: string) =>
    say`({see|it's in|check|you'll find it in} the {"${subject}" mail|mail headed "${subject}"})`;

  function stated(right: string, wrong: () => string): string {
    if (!maySlip || !chance(0.4)) return right;
    maySlip = false;
    return selfCorrected(voice, right, wrong());
  }

  /** Adds the mail of a matter. `whenOf` words the moment of the line that is so many steps after the one meant. */
  function announce({ subject, lines }: Matter, meant: Paraphrase, whenOf: (steps: number) => string, opening = '') {
    const news = lines.map((line, place) => `${line[0]} ${whenOf(place - lines.indexOf(meant))}.`);
    const text = opening + shuffled(news).join(' ');
    background.push(inbox(letterOf(picker, { from: picker.person(), at: picker.sentAt(7), subject, text })));
    clues.push({ subject, phrase: meant[0] });
    return `${meant[1]} ${seeMail(subject)}`;
  }

  /** Adds an event at each time, and gives the user's words for the first. */
  function schedule(errands: Paraphrase[], minutes: number, ...times: string[]) {
    const deal = picker.deck(errands);
    const [meant, other] = [deal(), deal()];
    for (const [place, at] of times.entries()) {
      const [title] = place === 0 ? meant : other;
      background.push(booked({ id: picker.eventId(), title, at, minutes, people: [] }));
    }
    clues.push({ date: ownDate, phrase: meant[0] });
    return meant[1];
  }

  function dayFromMail(date: string): string {
    const matter = pick(DAYS);
    const offset = pick([0, 0, 1, -1].filter((days) => isWorkingDay(addDays(date, -days))));
    const whenOf = (steps: number) => `on ${spokenDate(plusWorkingDays(addDays(date, -offset), steps))}`;
    const day = offset === 0 ? say`{the day|the same day that}` : `the day ${offset > 0 ? 'after' : 'before'}`;
    return `on ${day} ${announce(matter, pick(matter.lines), whenOf)}`;
  }

  return {
    /** What the descriptions so far need in the world. */
    background,
    /** The task, with the clues that a scripted agent must find before it may use what the brief says. */
    withClues: <T extends Task>(task: T): T => (clues.length > 0 ? { ...task, clues } : task),

    /** `others` write on the same matter, and do not fit the description. A task describes one person at most. */
    person(name: string, others?: string[]): string {
      if (!mayDescribePerson || !points(others ? 1 : 0.7)) return voice.person(name);
      mayDescribePerson = false;
      const { subject, lines } = pick(PEOPLE);
      const deal = picker.deck(lines);
      const meant = deal();
      for (const from of [name, ...(others ?? [picker.person(), picker.person()])]) {
        const [text] = from === name ? meant : deal();
        background.push(inbox(letterOf(picker, { from, at: picker.sentAt(2 + below(4)), subject, text })));
      }
      clues.push({ subject, phrase: meant[0] });
      return say`the {colleague|person} who ${meant[1]} ${seeMail(subject)}`;
    },

    /** A working day. It brings its own "on". A day that must stay empty is never named by an event. */
    day(date: string, { staysEmpty = false } = {}): string {
      if (!points(0.6)) return stated(voice.day(date), () => voice.day(pick(workingDaysAfter(date, 2))));
      if (staysEmpty || date !== ownDate || chance(0.7)) return dayFromMail(date);
      const outing = schedule(EVENINGS, 45, `${date} 20:30`);
      return say`on the day ${outing} ({it's in my calendar, after work|an evening entry in my calendar})`;
    },

    /** A time on `ownDate`, to follow "at". The quarter of an hour before it must be free, and that before `otherTime`. */
    time(wall: string, otherTime: string): string {
      if (!points(0.65)) return stated(voice.clock(wall), () => voice.clock(otherTime));
      if (chance(0.4)) {
        const errand = schedule(SHORT_ERRANDS, 15, plusMinutes(wall, -15), plusMinutes(otherTime, -15));
        return say`{the time|whatever time} ${errand} {ends|is over|finishes} that day`;
      }
      const [matter, gap] = [pick(TIMES), pick([20, 35, 45])];
      const { clock } = picker.voice(picker.today, 'terse');
      const whenOf = (steps: number) => `at ${clock(plusMinutes(wall, steps * gap))}`;
      return `the time ${announce(matter, pick(matter.lines.slice(1)), whenOf, `This is for ${spokenDate(wall)}. `)}`;
    },

    length: (minutes: number): string => stated(voice.length(minutes), () => voice.length(minutes + pick([15, 30]))),
  };
}
