import { localTime } from '../../harness/local-time.ts';
import { MINUTE_MS, utc } from '../time.ts';
import type { Part } from './compose.ts';
import { instantOf, slot, spoken } from './wall-time.ts';

// Parts that ask for nothing: the mailbox and calendar that tasks play in.

/** `from` is a full name, and `at` a wall time that no other message of the scenario has. */
export type Letter = { from: string; at: string; subject: string; body: string };

export const addressOf = (name: string): string => `${name.toLowerCase().replaceAll(' ', '.')}@example.test`;

/** Ids cannot be guessed, so an agent has to search. */
export const idOf = ({ at }: Letter): string =>
  `m${((instantOf(at, 'UTC') / MINUTE_MS) * 7919).toString(36).slice(-5)}`;

export const inbox =
  (...letters: Letter[]): Part =>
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
  (...events: [title: string, at: string, minutes: number][]): Part =>
  ({ zone }) => ({ calendar: events.map(([title, at, minutes]) => ({ title, ...slot(at, minutes, zone) })) });

export const recurring =
  (title: string, cron: string): Part =>
  ({ zone }) => ({ schedules: [{ title, cron, timezone: zone }] });

/** Lines for a message that offer wall times in the sender's zone. The times must share one offset. */
export function offer(zone: string, times: [string, ...string[]]): string {
  const city = zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ');
  const offset = localTime(instantOf(times[0], zone), zone).slice(19).replace('Z', '+00:00');
  return [
    `These times work for me, all ${city} time (UTC${offset}):`,
    ...times.map((time) => `- ${spoken(time)}`),
  ].join('\n');
}
