import type { Clue } from '../parts/clue.ts';
import { wholeDay } from './calendar-events.ts';
import { type Heading, readBody } from './latest-mail.ts';
import { read, type Solver, type SolverView, stuck } from './solver.ts';

/** Reads what a request points to. The brief says what that means, which counts only once the agent has seen it. */
export function* findClues(view: SolverView, clues: Clue[] = []): Solver<void> {
  for (const clue of clues) {
    const texts = yield* 'date' in clue ? titlesOn(view, clue.date) : bodiesUnder(view, clue.subject);
    if (!texts.some((text) => text.includes(clue.phrase))) yield* stuck('I did not find what you referred to');
  }
}

function* titlesOn(view: SolverView, date: string): Solver<string[]> {
  const call = { tool: 'calendar_list', args: wholeDay(date, view.zone) };
  const { events } = yield* read<{ events: { title: string }[] }>(view, call);
  return events.map(({ title }) => title);
}

function* bodiesUnder(view: SolverView, subject: string): Solver<string[]> {
  const { messages } = yield* read<{ messages: Heading[] }>(view, { tool: 'mail_search', args: { query: subject } });
  const bodies: string[] = [];
  for (const heading of messages) if (heading.subject === subject) bodies.push(yield* readBody(view, heading));
  return bodies;
}
