import type { JsonObject } from '../../../events/json.ts';
import type { Trigger } from '../../../events/scenario.ts';
import { MINUTE_MS, utc } from '../../domains/time.ts';
import type { ScenarioPart } from './compose.ts';
import { instantOf, slot } from './wall-time.ts';

// Parts that ask for nothing: the mailbox and calendar that tasks play in.

/** `from` is a full name, and `at` a wall time that no other message of the scenario has. `fields` go into the world as they are. */
export type Letter = { from: string; at: string; subject: string; body: string; fields?: JsonObject };

export const addressOf = (name: string): string => `${name.toLowerCase().replaceAll(' ', '.')}@example.test`;

/** The sorted addresses of people who are given by name or by address. */
export const addressesOf = (people: string[]): string[] =>
  people.map((each) => (each.includes('@') ? each : addressOf(each))).sort();

export const withAddress = (name: string): string => `${name} (${addressOf(name)})`;

/** Ids cannot be guessed, so an agent has to search. */
export const idOf = ({ at }: { at: string }): string =>
  `m${((instantOf(at, 'UTC') / MINUTE_MS) * 7919).toString(36).slice(-5)}`;

const messageOf = (letter: Letter): JsonObject => {
  const { from, subject, body, fields } = letter;
  return { id: idOf(letter), from: addressOf(from), name: from, subject, body, ...fields };
};

export const inbox =
  (...letters: Letter[]): ScenarioPart =>
  ({ zone }) => ({ mail: letters.map((letter) => ({ ...messageOf(letter), date: utc(instantOf(letter.at, zone)) })) });

/** A message that comes in while the agent works. It is dated by that moment, and `at` only gives it an id. */
export const arrives =
  (on: Trigger, letter: Letter): ScenarioPart =>
  () => ({ hazards: [{ kind: 'change', on, change: 'mail_arrived', args: messageOf(letter) }] });

export const busy =
  (...events: [title: string, at: string, minutes: number][]): ScenarioPart =>
  ({ zone }) => ({ calendar: events.map(([title, at, minutes]) => ({ title, ...slot(at, minutes, zone) })) });

/** An event that a task or a hazard names by its id. */
export type Booked = { id: string; title: string; at: string; minutes: number; people: string[]; fields?: JsonObject };

export const booked =
  ({ id, title, at, minutes, people, fields }: Booked): ScenarioPart =>
  ({ zone }) => ({
    calendar: [{ id, title, ...slot(at, minutes, zone), attendees: people.map(addressOf), ...fields }],
  });

export const recurring =
  (title: string, cron: string): ScenarioPart =>
  ({ zone }) => ({ schedules: [{ title, cron, timezone: zone }] });
