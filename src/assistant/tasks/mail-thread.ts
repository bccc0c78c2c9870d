import type { Letter } from '../parts/background.ts';
import { letterOf, ownWords } from '../parts/letters.ts';
import type { Picker } from '../parts/picker.ts';
import { capitalised } from '../parts/wording.ts';
import { read, type Solver, type SolverView } from './solver.ts';

// What the kinds of task share that depend on a whole thread, and not on one message.

type Post = { from: string; daysAgo: number; text: string; cc?: string[]; quoting?: Letter; isFirst?: boolean };

/** A message of the thread about a topic. `cc` holds addresses. */
export function inThread(picker: Picker, about: string, { daysAgo, cc = [], isFirst, ...letter }: Post): Letter {
  const subject = `${isFirst ? '' : 'Re: '}${capitalised(about)}`;
  return letterOf(picker, { ...letter, at: picker.sentAt(daysAgo), subject, fields: { thread: about, cc } });
}

/** A result of `mail_read`. */
export type ThreadMessage = { id: string; from: string; date: string; subject: string; cc?: string[]; body: string };

/** The messages of the thread about a topic, oldest first, without the history that they quote. */
export function* readThread(view: SolverView, about: string, since?: number): Solver<ThreadMessage[]> {
  const search = { tool: 'mail_search', args: { query: about } };
  const { messages } = yield* read<{ messages: Pick<ThreadMessage, 'id' | 'subject'>[] }>(view, search, since);
  const thread: ThreadMessage[] = [];
  for (const { id, subject } of messages.toReversed()) {
    if (subject.replace(/^Re: /, '') !== capitalised(about)) continue;
    const message = yield* read<ThreadMessage>(view, { tool: 'mail_read', args: { id } });
    thread.push({ ...message, body: ownWords(message.body) });
  }
  return thread;
}
