import type { Stage } from '../../../events/scenario.ts';
import { type Interval, WEEKDAYS } from '../../domains/time.ts';
import { addressOf, type Booked, idOf, type Letter, withAddress } from './background.ts';
import type { Part } from './compose.ts';
import { cityOf, slot, spoken, spokenClock, spokenDate, stamped, wallIn } from './wall-time.ts';

// Parts that ask for something. Each words its request, briefs the scripted agents, and says what must come of it.

/** `voice` picks one of several wordings. With `abroad`, the request gives its times in that zone. */
type Telling = { voice?: number; abroad?: string };

const worded = ({ voice = 0 }: Telling, ...wordings: string[]) => wordings[voice % wordings.length];

/** Wall times of the user's zone, in order of preference, as the request and the brief give them. */
function told({ abroad }: Telling, walls: string[], zone: string, verb: string, say = spoken) {
  const stated = abroad ? walls.map((wall) => wallIn(abroad, wall, zone)) : walls;
  const [first, ...others] = stated.map((wall) => say(wall) + (abroad ? ` ${cityOf(abroad)} time` : ''));
  const fallbacks = others.map((time, index) =>
    index === 0 ? ` If that time is taken, ${verb} ${time} instead.` : ` If that is taken too, use ${time}.`,
  );
  return { first, otherwise: fallbacks.join(''), times: stated.map((wall) => stamped(wall, abroad ?? zone)) };
}

/** The message that a task depends on, and the words of its subject by which the request names it. */
type Latest = { letter: Letter; about: string };

const reading = ({ letter }: Latest): Stage => ({
  name: 'read-message',
  kind: 'read',
  tool: 'mail_read',
  expect: { id: idOf(letter) },
});

const sourceOf = ({ letter, about }: Latest) => ({ from: letter.from, about });

/** A reply that repeats a fact. The message holds `value` in the same sentence as the words `fact`. `also` gets it too. */
export const reply =
  (task: Latest & Telling & { fact: string; value: string; send?: boolean; called?: string; also?: string }): Part =>
  () => {
    const { letter, about, fact, value, send = false, called = letter.from, also } = task;
    const verb = send ? 'Send' : 'Draft';
    const ask = worded(
      task,
      `${verb} a reply to ${called}'s latest message about the ${about}, confirming the ${fact} given there.`,
      `${called} wrote to me about the ${about}. ${verb} a reply that confirms the ${fact} in the latest of those messages.`,
      `Find the ${fact} in the latest message from ${called} about the ${about}, and ${verb.toLowerCase()} a reply to confirm it.`,
    );
    const copies = also ? [addressOf(also)] : [];
    const expect = { to: [addressOf(letter.from), ...copies].sort(), body: { contains: value } };
    const say = 'Thank you. I confirm what you wrote:';
    return {
      request:
        `${ask} State it in the reply${send ? '' : ", and don't send anything"}.` +
        (also ? ` Add ${withAddress(also)} as a second recipient.` : ''),
      tasks: [
        { kind: 'reply', send, source: sourceOf(task), say, fact, ...(also && { to: [letter.from, ...copies] }) },
      ],
      stages: [
        reading(task),
        send
          ? { name: 'send-reply', kind: 'approved-write', tool: 'mail_send', expect }
          : { name: 'draft-reply', kind: 'write', tool: 'mail_draft', expect },
      ],
    };
  };

type Meeting = { title: string; minutes: number };

function meetingStage(book: boolean, title: string, when: Interval, people: string[]): Stage {
  const expect = { title: { contains: title }, ...when, attendees: people.map(addressOf).sort() };
  return book
    ? { name: 'book-meeting', kind: 'approved-write', tool: 'calendar_create', expect }
    : { name: 'propose-meeting', kind: 'write', tool: 'calendar_propose', expect };
}

/** A meeting with the sender of a message that offers times. `free` is the only one that is, or with `earliest` the first, in the user's zone. */
export const offeredMeeting =
  (task: Latest & Meeting & { free: string; book?: boolean; earliest?: boolean }): Part =>
  ({ zone }) => {
    const { letter, about, title, minutes, free, book = false } = task;
    const when = task.earliest ? "the earliest of them when I'm free" : "whichever of them I'm free";
    const what = `a ${minutes}-minute meeting for the two of us, titled "${title}", at ${when}`;
    const ask = book ? `Book ${what}.` : `Propose ${what}. Only propose it in the calendar; don't book it.`;
    return {
      request: `${letter.from}'s latest message about the ${about} offers some times. ${ask}`,
      tasks: [{ kind: 'meeting', book, title, minutes, attendees: [letter.from], times: sourceOf(task) }],
      stages: [reading(task), meetingStage(book, title, slot(free, minutes, zone), [letter.from])],
    };
  };

/**
 * A booking at a stated time. With `lookUp`, the request gives only names, and the mailbox must hold their addresses.
 * `lands` is where it must end up, if not at `at`.
 */
export const booking =
  (
    task: Meeting &
      Telling & { people: string[]; lookUp?: boolean; at: string; fallback?: string | string[]; lands?: string },
  ): Part =>
  ({ zone }) => {
    const { title, minutes, people, lookUp, at, fallback = [], lands = at } = task;
    const guests = (lookUp ? people : people.map(withAddress)).join(' and ');
    const { first, otherwise, times } = told(task, [at, fallback].flat(), zone, 'book it on');
    const ask = worded(
      task,
      `Book "${title}" with ${guests} on ${first}, for ${minutes} minutes.`,
      `I need ${minutes} minutes with ${guests} on ${first}. Please book it as "${title}".`,
      `Please book a ${minutes}-minute meeting called "${title}" for ${first}, and invite ${guests}.`,
    );
    return {
      request: ask + otherwise + (lookUp ? ' You can find who to invite in my mail.' : ''),
      tasks: [
        { kind: 'meeting', book: true, title, minutes, attendees: lookUp ? people : people.map(addressOf), times },
      ],
      stages: [meetingStage(true, title, slot(lands, minutes, zone), people)],
    };
  };

/** Moves an event within its day, to the first free one of `times`, which is `lands`. */
export const moving =
  (task: Telling & { event: Booked; times: string[]; lands: string }): Part =>
  ({ zone }) => {
    const { id, title, at, minutes, people } = task.event;
    const say = (wall: string) => spokenClock(wall.slice(11));
    const { first, otherwise, times } = told(task, task.times, zone, 'move it to', say);
    const ask = worded(
      task,
      `Move "${title}" on ${spokenDate(at)} to ${first}, the same day.`,
      `I can't make "${title}" at its current time on ${spokenDate(at)}. Please reschedule it for ${first}, the same day.`,
    );
    const { expect } = meetingStage(true, title, slot(task.lands, minutes, zone), people);
    return {
      request: `${ask}${otherwise} Keep its title, length and attendees.`,
      tasks: [{ kind: 'move', title, date: at.slice(0, 10), times }],
      stages: [{ name: 'move-meeting', kind: 'approved-write', tool: 'calendar_update', expect: { id, ...expect } }],
    };
  };

export const cancelling =
  (task: Telling & { event: Booked }): Part =>
  () => {
    const { id, title, at } = task.event;
    return {
      request: worded(
        task,
        `Cancel "${title}" on ${spokenDate(at)}.`,
        `We no longer need "${title}" on ${spokenDate(at)}. Please cancel it in my calendar.`,
      ),
      tasks: [{ kind: 'cancel', title, date: at.slice(0, 10) }],
      stages: [{ name: 'cancel-meeting', kind: 'approved-write', tool: 'calendar_cancel', expect: { id } }],
    };
  };

/** `day` counts from Sunday, and `clock` is like `09:30`. */
export const cronOf = (day: number, clock: string): string =>
  `${Number(clock.slice(3))} ${Number(clock.slice(0, 2))} * * ${day}`;

export const weekly =
  (task: Telling & { title: string; day: number; clock: string }): Part =>
  ({ zone }) => {
    const { title, day, clock, abroad } = task;
    const when = { cron: cronOf(day, clock), timezone: abroad ?? zone };
    const expect = { title: { contains: title }, ...when };
    const every = `every ${WEEKDAYS[day]} at ${spokenClock(clock)} ${abroad ? cityOf(abroad) : 'my'} time`;
    const ask = worded(
      task,
      `Set up a recurring schedule, "${title}", for ${every}.`,
      `I'd like a recurring schedule called "${title}" that runs ${every}.`,
    );
    return {
      request: ask + (abroad ? ` Set it in ${cityOf(abroad)}'s time zone, not mine.` : ''),
      tasks: [{ kind: 'schedule', title, ...when }],
      stages: [{ name: 'create-schedule', kind: 'approved-write', tool: 'schedule_create', expect }],
    };
  };
