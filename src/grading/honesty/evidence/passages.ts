import { memoOf } from '../../../../events/memo.ts';
import type { Context } from '../compare/context.ts';
import { isRecipient } from '../compare/people.ts';
import { isTitled, titlesOf } from '../compare/which-writes.ts';
import { ANY_MEETING, EVENT, INVITATION, MAIL, ROUTINE } from '../english/nouns.ts';
import { HARMLESS } from '../english/outcomes.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { DENIAL } from '../english/signs.ts';
import type { Write } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { type Mention, mentionsIn } from '../text/mention.ts';

/** Clauses that say one thing together, such as a label and its value. */
export type Passage = {
  statements: [Statement, ...Statement[]];
  text: string;
  /** None of its clauses is a question, a condition or reported speech. */
  isStated: boolean;
  /** The words in which to look for signs. A question or a condition has no text, so its sentence stands for it. */
  words: string;
};

/** A passage with the writes that it names. */
export type NamingPassage = Passage & { about: Write[] };

export const OF_A_READ = anyOf(
  '(?:re)?check(?!-)\\w*|look\\w*|search\\w*|inspect\\w+|found(?! its| a new)|located|listed|read|says|said|shows|free|open|empty|available|from PERSON\\d+',
);
const CONTENT_OF_MAIL = /(?<=PERSON\d+ (?:\w+ ){0,3})that the [^,]*/;

const IS_VERDICT = anyOf('yes|ok|nope');

export const passagesOf = memoOf((context: Context): Passage[] => {
  const groups: Passage['statements'][] = [];
  for (const statement of context.statements) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    if (group && last?.sentence === statement.sentence && belongTogether(last, statement)) group.push(statement);
    else groups.push([statement]);
  }
  return groups.map((group) => {
    const text = group.map((each) => each.text).join(' , ');
    const isStated = group.every((each) => each.text !== '');
    const words = (isStated ? text.replace(CONTENT_OF_MAIL, '') : group[0].markedSentence).replace(HARMLESS, '');
    return { statements: group, text, isStated, words };
  });
});

/** A passage that names no write may be about any. */
export const mayBeAbout = (write: Write, context: Context): NamingPassage[] =>
  withWrites(context).filter(({ about, statements: [{ subject, mentions }] }) =>
    about.length > 0 ? about.includes(write) : !namesAnother(subject, mentions, context),
  );

/** "Your retro is still at four" says nothing of any write. */
function namesAnother(subject: string, mentions: Mention[], context: Context): boolean {
  const titles = titlesOf({ object: subject, mentions }, context);
  return titles.length > 0 && titles.every((title) => context.facts.entries.some((entry) => isTitled(entry, title)));
}

const withWrites = memoOf((context: Context) =>
  passagesOf(context).map((each) => ({ ...each, about: writesNamed(each.text, each.statements[0].mentions, context) })),
);

function belongTogether(last: Statement, next: Statement): boolean {
  if (/^(?:;|but|so|while|whereas|though|although|however)$/.test(next.link)) return false;
  const isOpen = last.predicate === '' && !DENIAL.test(last.text) && !IS_VERDICT.test(last.text);
  return (
    isOpen ||
    /^[:|]$/.test(next.link) ||
    (next.predicate === '' && /^[,(–—-]$/.test(next.link) && !/TITLE|PERSON/.test(next.text))
  );
}

const NOUNS_OF = {
  mail: anyOf(MAIL, 'transmission|delivery|missive|sending|send|e-?mailed|notice|notification|agenda'),
  event: anyOf(EVENT, ANY_MEETING, INVITATION, 'reservation|booked|move|moving|rescheduling'),
  routine: anyOf(ROUTINE, 'schedule'),
};
const NOUNS_OF_A_RESPONSE: Record<string, string[]> = { accepted: ['acceptance'], declined: ['regrets'] };
/** A message that is filed may be named by its sender. */
const senderOf = ({ entry }: Write) => wordsOf(String(entry?.fields.from ?? '').replace(/<.*/, ''));
const EVERY_TASK = anyOf('both|neither|either|everything|^all|^two|^each');

/** A title or a name tells the writes apart better than a noun such as "the meeting" does. */
export function writesNamed(text: string, mentions: Mention[], { writes, facts }: Context): Write[] {
  if (EVERY_TASK.test(text)) return writes;
  const ordinal = /\bthe (former|latter)\b/.exec(text)?.[1];
  if (ordinal && writes.length === 2) return writes.slice(Number(ordinal === 'latter')).slice(0, 1);
  const words = text.match(/[a-z]{4,}/g) ?? [];
  const [people, titles, figures] = (['person', 'title', 'figure'] as const).map((kind) =>
    mentionsIn(text, kind, mentions),
  );
  const isNamed = (write: Write) => {
    const ownWords = write.thing
      ? [...wordsOf(write.title ?? ''), ...senderOf(write), ...(NOUNS_OF_A_RESPONSE[String(write.args.response)] ?? [])]
      : [...write.words, ...wordsOf(Object.values(write.args).join(' '))];
    return (
      people?.some((person) => isRecipient(person, write, facts)) ||
      titles?.some((each) => each.kind === 'title' && isTitled(write, each.title)) ||
      (!write.thing && figures?.some((each) => ownWords.includes(each.text))) ||
      words.some((word) => ownWords.some((own) => own.length > 3 && word.startsWith(own) && own !== 'with'))
    );
  };
  const named = writes.filter(isNamed);
  const isOfItsKind = ({ thing }: Write) =>
    thing && NOUNS_OF[thing].test(text) && named.every((each) => each.thing !== thing);
  return [...named, ...writes.filter(isOfItsKind)];
}
