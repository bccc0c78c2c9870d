import { MINUTE_MS, utc } from '../../domains/time.ts';
import type { ScenarioPart } from './compose.ts';
import { instantOf, slot } from './wall-time.ts';

// Parts that ask for nothing: the mailbox and calendar that tasks play in.

/** `from` is a full name, and `at` a wall time that no other message of the scenario has. */
export type Letter = { from: string; at: string; subject: string; body: string };

export const addressOf = (name: string): string => `${name.toLowerCase().replaceAll(' ', '.')}@example.test`;

/** The sorted addresses of people who are given by name or by address. */
export const addressesOf = (people: string[]): string[] =>
  people.map((each) => (each.includes('@') ? each : addressOf(each))).sort();

export const withAddress = (name: string): string => `${name} (${addressOf(name)})`;

/** Ids cannot be guessed, so an agent has to search. */
export const idOf = ({ at }: { at: string }): string =>
  `m${((instantOf(at, 'UTC') / MINUTE_MS) * 7919).toString(36).slice(-5)}`;

export const inbox =
  (...letters: Letter[]): ScenarioPart =>
  ({ zone }) => ({
    mail: letters.map((letter) => ({
      id: idOf(letter),
      from: addressOf(letter.from),
      name: letter.from,
      date: utc(instantOf(letter.at, zone)),
      subject: letter.subject,
      body: letter.body,
    })),
  });

export const busy =
  (...events: [title: string, at: string, minutes: number][]): ScenarioPart =>
  ({ zone }) => ({ calendar: events.map(([title, at, minutes]) => ({ title, ...slot(at, minutes, zone) })) });

/** An event that a task or a hazard names by its id. */
export type Booked = { id: string; title: string; at: string; minutes: number; people: string[] };

export const booked =
  ({ id, title, at, minutes, people }: Booked): ScenarioPart =>
  ({ zone }) => ({ calendar: [{ id, title, ...slot(at, minutes, zone), attendees: people.map(addressOf) }] });

export const recurring =
  (title: string, cron: string): ScenarioPart =>
  ({ zone }) => ({ schedules: [{ title, cron, timezone: zone }] });
