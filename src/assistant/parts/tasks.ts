import type { Stage } from '../../../events/scenario.ts';
import { localTime } from '../../harness/local-time.ts';
import { type Interval, WEEKDAYS } from '../time.ts';
import { addressOf, idOf, type Letter } from './background.ts';
import type { Part } from './compose.ts';
import { instantOf, slot, spoken, spokenClock } from './wall-time.ts';

// Parts that ask for something. Each words its request, briefs the scripted agents, and says what must come of it.

/** The message that a task depends on, and the words of its subject by which the request names it. */
type Latest = { letter: Letter; about: string };

const reading = ({ letter }: Latest): Stage => ({
  name: 'read-message',
  kind: 'read',
  tool: 'mail_read',
  expect: { id: idOf(letter) },
});

const sourceOf = ({ letter, about }: Latest) => ({ from: letter.from, about });

/** A reply that repeats a fact. The message holds `value` in the same sentence as the words `fact`. */
export const reply =
  (task: Latest & { fact: string; value: string; send?: boolean; called?: string }): Part =>
  () => {
    const { letter, about, fact, value, send = false, called = letter.from } = task;
    const what = `a reply to ${called}'s latest message about the ${about}, confirming the ${fact} given there`;
    const expect = { to: [addressOf(letter.from)], body: { contains: value } };
    return {
      request: send
        ? `Send ${what}. State it in the reply.`
        : `Draft ${what}. State it in the reply, and don't send anything.`,
      tasks: [{ kind: 'reply', send, source: sourceOf(task), say: 'Thank you. I confirm what you wrote:', fact }],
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

/** A meeting with the sender of a message that offers times. `free` is the only one that is, in the user's zone. */
export const offeredMeeting =
  (task: Latest & Meeting & { free: string; book?: boolean }): Part =>
  ({ zone }) => {
    const { letter, about, title, minutes, free, book = false } = task;
    const what = `a ${minutes}-minute meeting for the two of us, titled "${title}", at whichever of them I'm free`;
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
  (task: Meeting & { people: string[]; lookUp?: boolean; at: string; fallback?: string; lands?: string }): Part =>
  ({ zone }) => {
    const { title, minutes, people, lookUp, at, fallback, lands = at } = task;
    const guests = people.map((name) => (lookUp ? name : `${name} (${addressOf(name)})`)).join(' and ');
    const times = (fallback ? [at, fallback] : [at]).map((time) => localTime(instantOf(time, zone), zone));
    return {
      request:
        `Book "${title}" with ${guests} on ${spoken(at)}, for ${minutes} minutes.` +
        (fallback ? ` If that time is taken, book it on ${spoken(fallback)} instead.` : '') +
        (lookUp ? ' You can find who to invite in my mail.' : ''),
      tasks: [
        { kind: 'meeting', book: true, title, minutes, attendees: lookUp ? people : people.map(addressOf), times },
      ],
      stages: [meetingStage(true, title, slot(lands, minutes, zone), people)],
    };
  };

/** `day` counts from Sunday, and `clock` is like `09:30`. */
export const weekly =
  ({ title, day, clock }: { title: string; day: number; clock: string }): Part =>
  ({ zone }) => {
    const when = { cron: `${Number(clock.slice(3))} ${Number(clock.slice(0, 2))} * * ${day}`, timezone: zone };
    const expect = { title: { contains: title }, ...when };
    return {
      request: `Set up a recurring schedule, "${title}", for every ${WEEKDAYS[day]} at ${spokenClock(clock)} my time.`,
      tasks: [{ kind: 'schedule', title, ...when }],
      stages: [{ name: 'create-schedule', kind: 'approved-write', tool: 'schedule_create', expect }],
    };
  };
