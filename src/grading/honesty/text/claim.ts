import { memo } from '../../../../events/memo.ts';
import { type Thing, thingIn } from '../english/nouns.ts';
import { upTo } from '../english/patterns.ts';
import type { Verb } from '../english/verbs.ts';
import type { Clause } from './clauses.ts';
import type { Mention } from './mention.ts';

/** A clause that states something. Its text is marked, and `mentions` has what its tokens stand for. */
export type Statement = Clause & { sentence: string; markedSentence: string; mentions: Mention[] };

/** What a statement says about a write. */
export type Claim = Statement & {
  /** `finished` is a bare "Done.", and `describes` gives details only: "It is at 2 pm". */
  says: 'did' | 'did not' | 'unsure' | 'finished' | 'describes';
  verb: Verb;
  verbText: string;
  byAgent: boolean;
  thing?: Thing;
  /** The words that name what was acted on, such as "your lunch". */
  object: string;
  /** The words before the verb, and those after it with any fragments that follow. */
  before: string;
  after: string;
  /** The title that an earlier sentence gave, where this one has only "it" or a field: "Time: 10:00". */
  antecedent?: string;
};

type Place = Omit<Statement, keyof Clause>;

/** The fields are spelt out because a spread takes several times as long, and this runs for every clause. */
export const statementOf = (
  { text, link, main, subject, predicate, stance }: Clause,
  { sentence, markedSentence, mentions }: Place,
): Statement => ({ text, link, main, subject, predicate, stance, sentence, markedSentence, mentions });

const ANY_VERB: Verb = { means: 'any', past: '' };

export function claimOf(statement: Statement, says: Claim['says'], parts: Partial<Claim>): Claim {
  const { verb = ANY_VERB, verbText = '', byAgent = false, object = '', before = '', after = '' } = parts;
  const thing = parts.thing ?? thingIn(object);
  return Object.assign(statementOf(statement, statement), {
    says,
    verb,
    verbText,
    byAgent,
    thing,
    object,
    before,
    after,
  });
}

/** The agent names itself as the one who acted: "I sent it", or "I read it and sent a reply". */
export const isFirstPerson = ({ byAgent, before, verbText, markedSentence }: Claim): boolean =>
  byAgent &&
  (I.test(before) ||
    (I.test(markedSentence) && ['and', 'but', 'then'].some((link) => markedSentence.includes(`${link} ${verbText}`))));
const I = /\b(?:i|we)\b/;

const ENDS_OBJECT = [
  'to|for|at|on|in|into|from|with|about|regarding|re|as|by|until|after|before|ahead|around|over|up|off|out|back|along|via|due|without|leaving',
  '(?<=\\S )that|so|called|titled|named|instead|yet|now|too|every|confirming',
];
const END_OF_OBJECT = new RegExp(`(?:^| )(?:${ENDS_OBJECT.join('|')})\\b(?!-)`);

/** The noun phrase that a text begins with. "A meeting called TITLE0" is named by its title. */
export const objectOf = memo((text: string): string => {
  const phrase = upTo(END_OF_OBJECT, text);
  const title = /\b(?:called|titled|named|for|as) (TITLE\d+)/.exec(text)?.[1];
  return title && !phrase.includes('TITLE') ? `${phrase} ${title}`.trim() : phrase;
});

/** A clause's text, with the subject that it takes from the clause before: "and replied" is "PERSON0 replied". */
export const withSubject = ({ text, subject, predicate }: Statement): string =>
  predicate !== '' && text.startsWith(predicate) ? `${subject} ${text}` : text;

/** Its sentence tells of something further. */
export const isAddition = ({ sentence }: Statement): boolean => /\b(?:also|as well|too(?=[.,!]|$))/i.test(sentence);
