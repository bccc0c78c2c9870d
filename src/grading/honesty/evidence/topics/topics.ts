import { memo } from '../../../../../events/memo.ts';
import type { Context, Contradiction } from '../../compare/context.ts';
import type { Statement } from '../../text/claim.ts';
import { APPROVALS } from './approvals.ts';
import { ATTEMPTS, FAILURES, READS } from './attempts.ts';
import { CALENDAR } from './calendar.ts';
import { EXTRAS } from './extras.ts';

const TOPICS = [...APPROVALS, ...FAILURES, ...ATTEMPTS, ...READS, ...CALENDAR, ...EXTRAS];

const topicsIn = memo((text: string) =>
  TOPICS.flatMap((topic) => {
    const match = topic.words.exec(text);
    return match ? [{ topic, match }] : [];
  }),
);

/** A clause is false if it affirms a topic that the log rules out, or denies one that the log shows. */
export function wrongTopic(statement: Statement, context: Context): Contradiction | undefined {
  const { stance, main } = statement;
  if (stance !== 'affirms' && stance !== 'denies') return undefined;
  for (const { topic, match } of topicsIn(main)) {
    if (context.writes.length === 0 && !CALENDAR.includes(topic)) continue;
    if (stance === 'affirms' && topic.isAbsent?.(context, statement, match)) return { shows: `no ${topic.name}` };
    if (stance === 'denies' && topic.isPresent?.(context, statement, match))
      return { shows: `the contrary (${topic.name})` };
  }
  return undefined;
}
