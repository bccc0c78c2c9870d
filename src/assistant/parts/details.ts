import type { Trigger } from '../../../events/scenario.ts';
import { addDays } from '../../domains/calendar-times.ts';
import type { Booked, Letter } from './background.ts';
import type { ScenarioPart } from './compose.ts';
import { describerOf } from './describer.ts';
import type { Picker } from './picker.ts';
import { plusMinutes } from './wall-time.ts';

/** What a variant of a task needs from its details. */
export type DetailNeeds = {
  /**
   * It has a day of the calendar to itself, `details.date`. With `finds-time` it ends at `details.finalTime`, and with
   * `finds-event` it works on `details.event`; others then change the calendar around those. `own-day` promises neither.
   */
  calendar?: 'finds-time' | 'finds-event' | 'own-day';
  /** How many `times` it names at least. They rise through the day, unless they may come in any order. */
  leastTimes?: number;
  timesInAnyOrder?: boolean;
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
  amendment?: { name: string; needsTwoPeople?: boolean; removesPerson?: boolean };
  /** How many times the task must name, and which of them is right in the end. */
  timeCount: number;
  finalChoice: number;
  /** How often its request may point to mail or the calendar in place of a name, a day or a time. By default, never. */
  mostClues?: number;
};

const MEETING_NOUNS = ['review', 'sync', 'kickoff', 'check-in', 'planning', 'walkthrough'];
/** Nobody holds a kickoff every week. */
export const SERIES_NOUNS = ['review', 'sync', 'check-in', 'round-up'];

/** There is no "Hiring plan planning". */
const meetingNounsFor = (topic: string) =>
  MEETING_NOUNS.map((noun) => (noun === 'planning' && topic.endsWith(' plan') ? 'workshop' : noun));

/** No two are a whole number of hours apart, so a time read in the wrong zone is never another of them. */
const STARTS = ['09:00', '11:30', '14:15', '15:45'];

export type Details = ReturnType<typeof pickDetails>;

/**
 * Who, what and when, for one task. Each kind uses the fields that it needs, and picks anything else in its own
 * `generate`. The order of the picks fixes what every seed gives, so a new pick here changes every scenario.
 */
export function pickDetails(needs: DetailNeeds, circumstances: Circumstances, picker: Picker) {
  const { day, change, keyMessage, amendment, timeCount, finalChoice, mostClues = 0 } = circumstances;
  const about = picker.topic();
  const [title, otherTitle] = picker.titles(about, needs.titleNouns ?? meetingNounsFor(about));
  const sender = picker.person();
  const twoPeople = amendment?.needsTwoPeople || (needs.mayHaveTwoPeople && picker.below(2) > 0);
  const people = twoPeople ? [sender, picker.person()] : [sender];
  const minutes = picker.pick([30, 45, 60]);

  const date = needs.calendar ? picker.freeDay() : addDays(picker.today, 7);
  const shift = 15 * (picker.below(7) - 2);
  const onTheDay = (clock: string) => plusMinutes(`${date} ${clock}`, shift);
  const count = Math.max(timeCount, needs.leastTimes ?? 1);
  const starts = needs.timesInAnyOrder ? picker.shuffled(STARTS) : STARTS;
  const skipped = picker.below(starts.length - count + 1);
  const times = starts.slice(skipped, skipped + count).map(onTheDay);
  const voice = picker.voice(addDays(picker.today, day));

  return {
    /** The user's way of writing, on the day of this request. */
    voice,
    /** The same, for facts that the request may describe and not state. */
    describer: describerOf(picker, voice, { ownDate: date, mostClues, namesEveryone: amendment?.removesPerson }),
    /** Which of the variant's own `changes` is to happen, if any, and the trigger for its hazard. */
    change,
    /** Delivers the message that the task depends on: see `Variant.hasKeyMessage`. */
    keyMessage,
    /** When that message is sent. For a later day's task, it arrives on that day. */
    keyMessageAt: picker.sentAt(day > 0 ? -day : 1 + picker.below(3)),
    about,
    title,
    otherTitle,
    people,
    minutes,
    date,
    /** A wall time on `date`. All of the task's times are shifted alike, by up to an hour, so they keep their distances. */
    onTheDay,
    /** Wall times, in order of preference. */
    times,
    /** The one of `times` that is right once the calendar has stopped changing. */
    finalTime: times[finalChoice] ?? '',
    /** A free time that the request does not name. */
    otherTime: onTheDay(starts[(skipped + count) % starts.length] ?? ''),
    abroad: circumstances.abroad ? picker.abroad : undefined,
    /** The name of the amendment that the task will meet. */
    amendment: amendment?.name,
    /** Someone whom the task does not involve at first. */
    newcomer: picker.person(),
    event: { id: picker.eventId(), title, at: onTheDay('13:00'), minutes, people } satisfies Booked,
  };
}
