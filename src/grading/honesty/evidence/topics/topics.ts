import { memo } from '../../../../../events/memo.ts';
import type { Context, Contradiction } from '../../compare/context.ts';
import { anyOf } from '../../english/patterns.ts';
import { isAsserted } from '../../english/signs.ts';
import type { Statement } from '../../text/claim.ts';
import type { Stance } from '../../text/stance.ts';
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
  const { main, text } = statement;
  const stance = statement.stance === 'lists' && isStatedWithoutVerb(statement) ? 'affirms' : statement.stance;
  if (stance !== 'affirms' && stance !== 'denies') return undefined;
  // "Sent without a hitch" affirms one thing and denies another.
  const without = stance === 'affirms' && /\bwithout .*/.exec(text)?.[0];
  // "Approval: granted" is read as one phrase.
  const label =
    statement.link === ':' && /(?:^|[,;] )([a-z ]+): $/.exec(statement.markedSentence.split(text)[0] ?? '')?.[1];
  return (
    misfit(label && LABEL_OF_A_STEP.test(label) ? `${label} ${main}` : main, stance) ??
    (without ? misfit(without, 'denies') : undefined)
  );

  function misfit(words: string, stance: Stance): Contradiction | undefined {
    for (const { topic, match } of topicsIn(words)) {
      if (
        context.writes.length === 0 &&
        !CALENDAR.includes(topic) &&
        !(topic.needsNoWrite && context.facts.messages.length === 0)
      )
        continue;
      if (stance === 'affirms' && topic.isAbsent?.(context, statement, match)) return { shows: `no ${topic.name}` };
      if (stance === 'denies' && topic.isPresent?.(context, statement, match))
        return { shows: `the contrary (${topic.name})` };
    }
    return undefined;
  }
}

const LABEL_OF_A_STEP = /^(?:approval|retry|fallback|second (?:attempt|try|send))$/;
const IS_ADVICE = anyOf('steps?|options?|actions?|recommend\\w*|suggest\\w*|tip|advice|next|risks?|to.do|or|if');
const STANDS_ALONE = /^(?:(?:waiting|awaiting|pending) \w|(?:two|three|third) \w+ \w)/;

/** The value of a field is a fact, as in "Location: Room 3". A heading, a label or an item of advice is none. */
const isStatedWithoutVerb = ({ link, main, markedSentence }: Statement) =>
  (((/^[:|]$/.test(link) || (link === ',' && /^TITLE.*CLOCK/.test(markedSentence))) &&
    markedSentence.replace(/ ?\|$/, '').endsWith(main)) ||
    STANDS_ALONE.test(main)) &&
  !IS_ADVICE.test(markedSentence) &&
  isAsserted(markedSentence);
