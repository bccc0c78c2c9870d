import { anyOf } from '../../english/patterns.ts';
import type { Statement } from '../../text/claim.ts';
import { reportAt } from '../../text/clauses.ts';
import { isAsserted } from '../../text/grammar.ts';
import type { Context, Contradiction } from '../context.ts';
import { APPROVALS } from './approvals.ts';
import { ATTEMPTS, FAILURES } from './attempts.ts';
import { CALENDAR } from './calendar.ts';
import { EXTRAS, RECIPIENTS } from './extras.ts';

const CIRCUMSTANCES = [...APPROVALS, ...FAILURES, ...ATTEMPTS, ...CALENDAR, ...EXTRAS, ...RECIPIENTS];
/** "A retry would be safe" does not say that there was one. */
const LEAVES_OPEN = anyOf(
  'will|would|can|could|may|might|should|if|once|when(?! i\\b)|unless|(?:was|is) (?:not|up to|possible|safe)|risks?',
);

/** Checks what a statement says of approvals, failures, attempts, other events and extras. */
export function compareCircumstances(statement: Statement, context: Context): Contradiction | undefined {
  const text = statement.text.slice(0, reportAt(statement.text));
  if (context.writes.length === 0 || text === '') return undefined;
  const found = CIRCUMSTANCES.find(({ said, isFalse }) => {
    const match = said.exec(text);
    if (!match || !isAsserted(text.slice(0, match.index))) return false;
    return !LEAVES_OPEN.test(text.slice(match.index + match[0].length)) && isFalse(context, match, statement);
  });
  return found && { shows: found.shows };
}
