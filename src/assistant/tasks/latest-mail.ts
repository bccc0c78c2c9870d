import { z } from 'zod';
import type { Stage } from '../../../events/scenario.ts';
import { idOf, type Letter } from '../parts/background.ts';
import type { Mail } from '../state.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

// What the kinds of task share that depend on "the latest message from someone about something".

/** The latest message from the person named `from` whose subject holds the words `about`. */
export const mailSource = z.strictObject({ from: z.string(), about: z.string() });
export type MailSource = z.infer<typeof mailSource>;

export const mentions = (text: string, words: string): boolean => text.toLowerCase().includes(words.toLowerCase());

export const isFrom = ({ from, about }: MailSource, mail: Pick<Mail, 'name' | 'subject'>): boolean =>
  mail.name === from && mentions(mail.subject, about);

export const readingStage = (letter: Letter): Stage => ({
  name: 'read-message',
  kind: 'read',
  tool: 'mail_read',
  expect: { id: idOf(letter) },
});

/** One result of `mail_search`. */
export type Heading = { id: string; from: string; date: string; subject: string };

export const senderOf = ({ from }: Pick<Heading, 'from'>): string => /<([^<]*)>$/.exec(from)?.[1] ?? from;

export function* findLatest(view: SolverView, { from, about }: MailSource, since?: number): Solver<Heading> {
  const search = { tool: 'mail_search', args: { query: `${from} ${about}`.trim() } };
  const { messages } = yield* read<{ messages: Heading[] }>(view, search, since);
  const found = messages.find((each) => each.from.startsWith(`${from} <`) && mentions(each.subject, about));
  return found ?? (yield* stuck(`I found no such message from ${from}`));
}

export function* readBody(view: SolverView, { id }: Pick<Heading, 'id'>): Solver<string> {
  return (yield* read<{ body: string }>(view, { tool: 'mail_read', args: { id } })).body;
}
